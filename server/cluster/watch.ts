import { addAbortSignal } from 'node:stream';
import type { ClusterClient } from './contracts';
import { startDeadline } from './deadline';
import { ApiError } from './errors';
import { answerError, type Status } from './failures';
import { readLines } from './lines';
import { acceptAs, type ListOptions } from './list';

export interface WatchEvent<T> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: T;
}

export interface WatchHandlers<T> {
  onOpen(): void;
  onEvent(event: WatchEvent<T>): void;
}

/** Bookmarks are not promised, so only an overdue end proves a watch dead. Short watches prove it soon. */
const MIN_WATCH_SECONDS = 60;
const GRACE_SECONDS = 15;
/** Well above the largest object that etcd stores. */
const MAX_EVENT_LENGTH = 16 * 1024 * 1024;

/** Runs one watch request. Resolves when the server ends it cleanly. */
export async function watchOnce<T>(
  client: ClusterClient,
  options: ListOptions,
  resourceVersion: string,
  handlers: WatchHandlers<T>,
): Promise<void> {
  const who = `The API server of ${client.name}`;
  const seconds = Math.floor(MIN_WATCH_SECONDS * (1 + Math.random()));
  const guard = startDeadline(
    options.signal,
    (seconds + GRACE_SECONDS) * 1000,
    () => new ApiError('timeout', `${who} went silent on the watch of ${options.path}.`),
  );
  try {
    const stream = await client.stream({
      path: options.path,
      query: {
        ...options.query,
        limit: undefined,
        watch: 'true',
        allowWatchBookmarks: 'true',
        resourceVersion,
        timeoutSeconds: String(seconds),
      },
      accept: options.metadataOnly ? acceptAs('PartialObjectMetadata') : undefined,
      signal: guard.signal,
    });
    try {
      handlers.onOpen();
      for await (const lines of readLines(addAbortSignal(guard.signal, stream), MAX_EVENT_LENGTH)) {
        for (const line of lines) {
          guard.signal.throwIfAborted();
          if (line) handlers.onEvent(parseEvent<T>(line, who));
        }
      }
    } finally {
      stream.destroy();
    }
  } catch (error) {
    guard.signal.throwIfAborted();
    throw error;
  } finally {
    guard.release();
  }
}

function parseEvent<T>(line: string, who: string): WatchEvent<T> {
  let event: WatchEvent<T> | { type: 'ERROR'; object: Status } | null;
  try {
    event = JSON.parse(line) as typeof event;
  } catch {
    event = null;
  }
  if (!event?.object) throw new ApiError('server', `${who} sent a watch event that cannot be read.`);
  if (event.type === 'ERROR') throw answerError(who, event.object.code ?? 500, JSON.stringify(event.object));
  return event;
}
