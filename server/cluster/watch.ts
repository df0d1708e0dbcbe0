import { addAbortSignal } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { jsonIn } from '../../lib/parse/json';
import type { ClusterClient } from './contracts';
import { startDeadline } from '../system/deadline';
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

export interface WatchRequest extends ListOptions {
  /** Renews a watch that has said nothing for this long, even if it owes no bookmark. */
  quietLimitMs?: number;
}

/** The watch owed an event or its end, and sent neither. */
export class WatchSilent extends ApiError {}

/** The watch is given up with nothing against it, and may be resumed at once. */
export class WatchAbandoned extends Error {}

const MIN_WATCH_SECONDS = 300;
const GRACE_SECONDS = 15;
/**
 * The watch cache sends a bookmark each minute, but only once it has moved past the version that the watch
 * began at, and uncached kinds get none. So only a request that has had one is owed the next.
 */
const BOOKMARK_OVERDUE_MS = 75_000;
/** Well above the largest object that etcd stores. */
const MAX_EVENT_LENGTH = 16 * 1024 * 1024;
/** A socket can deliver thousands of events in one turn of the event loop, during which nobody else is served. */
export const EVENTS_PER_TURN = 40;

/** Runs one watch request. Resolves when the server ends it cleanly. */
export async function watchOnce<T>(
  client: ClusterClient,
  options: WatchRequest,
  resourceVersion: string,
  handlers: WatchHandlers<T>,
): Promise<void> {
  const who = `The API server of ${client.name}`;
  const seconds = Math.floor(MIN_WATCH_SECONDS * (1 + Math.random()));
  const endsAt = Date.now() + (seconds + GRACE_SECONDS) * 1000;
  const silent = (): Error =>
    new WatchSilent('timeout', `${who} went silent on the watch of ${options.path}.`);
  const guard = startDeadline(options.signal, endsAt - Date.now(), silent);
  let bookmarked = false;
  let events = 0;

  function expectMore(): void {
    const leftMs = Math.max(endsAt - Date.now(), GRACE_SECONDS * 1000);
    const { quietLimitMs = Infinity } = options;
    if (bookmarked) guard.restart(Math.min(BOOKMARK_OVERDUE_MS, leftMs), silent);
    else if (quietLimitMs < leftMs) guard.restart(quietLimitMs, () => new WatchAbandoned());
    else guard.restart(leftMs, silent);
  }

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
      expectMore();
      for await (const lines of readLines(addAbortSignal(guard.signal, stream), MAX_EVENT_LENGTH)) {
        for (const line of lines) {
          guard.signal.throwIfAborted();
          if (!line) continue;
          const event = parseEvent<T>(line, who);
          bookmarked ||= event.type === 'BOOKMARK';
          handlers.onEvent(event);
          if (++events % EVENTS_PER_TURN === 0) await nextTurn();
        }
        expectMore();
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
  const event = jsonIn(line) as WatchEvent<T> | { type: 'ERROR'; object: Status } | null | undefined;
  if (!event?.object) throw new ApiError('server', `${who} sent a watch event that cannot be read.`);
  if (event.type === 'ERROR') throw answerError(who, event.object.code ?? 500, JSON.stringify(event.object));
  return event;
}
