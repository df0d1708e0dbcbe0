import type { V1ObjectMeta } from '@kubernetes/client-node';
import type { ClusterClient } from './contracts';
import { onAbort, pause } from '../system/deadline';
import { ApiError, type ApiErrorKind } from './errors';
import { reasonOf, quotable } from '../system/errors';
import { KnownObjects, type ChangeHandlers } from './known-objects';
import { listOnce, restartingOnExpiry, type ListOptions } from './list';
import { WatchAbandoned, watchOnce, WatchSilent, type WatchRequest } from './watch';

export interface WatchHandle {
  /** Resumes on a new connection, without waiting out a back-off. */
  reopen(): void;
  knows(namespace: string, name: string): boolean;
  /** When the open watch last said anything. Null while none is open. */
  heardAt(): number | null;
}

export interface ListWatchOptions<T> extends WatchRequest, ChangeHandlers<T> {
  /** After each complete list, and when a watch is established again after an error. */
  onSynced(): void;
  onError(error: ApiError): void;
  onStart?(handle: WatchHandle): void;
  /** Each time that a watch opens. */
  onWatching?(): void;
  /** Each time that a watch or list ends, with the last moment at which the data is known to have been current. */
  onInterrupted?(currentAt: number): void;
  /** The longest pause after a refusal, in place of the usual one. */
  deniedRetryMs?: number;
  /** Asked after each list. The watch then starts from the list's version, so nothing is lost. */
  watchDelayMs?(): number;
}

const FIRST_BACK_OFF_MS = 1000;
const LAST_BACK_OFF_MS = 10_000;
/** A missing permission or kind waits for a person. */
const DENIED_RETRY_MS = 30_000;
/** A watch that lasted this long worked, however it ended. */
const STEADY_WATCH_MS = 10_000;
/** These say nothing against our resourceVersion, so the watch resumes without a list. */
const RESUMABLE: ApiErrorKind[] = ['network', 'timeout', 'throttled', 'unauthorized'];
const PATIENT: ApiErrorKind[] = ['throttled', 'forbidden', 'not-found'];

/** Keeps the handlers in step with a collection, through any failure. Resolves only on abort. */
export async function listAndWatch<T extends { metadata?: V1ObjectMeta }>(
  client: ClusterClient,
  options: ListWatchOptions<T>,
): Promise<void> {
  const known = new KnownObjects<T>(options);
  let resourceVersion: string | null = null;
  let { fromCache } = options;
  let errorStands = false;
  let shortRounds = 0;
  /** Null until a list has been allowed. */
  let refusalsSinceAllowed: number | null = null;
  let heardAt: number | null = null;
  let currentAt = Date.now();
  let cutShort: (() => void) | null = null;

  /** Runs a step that `reopen` may end. */
  async function interruptibly(step: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const scope = new AbortController();
    const unlink = onAbort(options.signal, () => scope.abort(options.signal.reason));
    cutShort = () => scope.abort(new WatchAbandoned());
    try {
      await step(scope.signal);
    } finally {
      cutShort = null;
      unlink();
    }
  }

  function announceSynced(): void {
    errorStands = false;
    options.onSynced();
  }

  async function watchFrom(start: string, signal: AbortSignal): Promise<void> {
    let openedAt = Infinity;
    try {
      await watchOnce<T>(client, { ...options, signal }, start, {
        onOpen(): void {
          openedAt = heardAt = Date.now();
          options.onWatching?.();
          if (errorStands) announceSynced();
        },
        onEvent({ type, object }): void {
          heardAt = Date.now();
          resourceVersion = object.metadata?.resourceVersion ?? resourceVersion;
          if (type === 'DELETED') known.delete(object);
          else if (type !== 'BOOKMARK') known.upsert(object);
        },
      });
      currentAt = Date.now();
    } catch (error) {
      // A connection that breaks was alive until then. One that is given up may have been dead for long.
      const wasQuiet = error instanceof WatchSilent || error instanceof WatchAbandoned;
      if (heardAt !== null) currentAt = wasQuiet ? heardAt : Date.now();
      throw error;
    } finally {
      heardAt = null;
      if (Date.now() - openedAt >= STEADY_WATCH_MS) shortRounds = refusalsSinceAllowed = 0;
    }
  }

  /** An API server that is starting refuses everyone, so what was allowed before is soon asked for again. */
  function delayAfterRefusal(): number {
    const longestMs = options.deniedRetryMs ?? DENIED_RETRY_MS;
    if (refusalsSinceAllowed === null) return longestMs;
    return Math.min(FIRST_BACK_OFF_MS * 2 ** ++refusalsSinceAllowed, longestMs);
  }

  options.onStart?.({
    reopen(): void {
      if (cutShort) options.onInterrupted?.(heardAt ?? currentAt);
      cutShort?.();
    },
    knows: (namespace, name) => known.has(namespace, name),
    heardAt: () => heardAt,
  });

  while (!options.signal.aborted) {
    let reported: ApiError | null = null;
    try {
      if (resourceVersion === null) {
        const list = { ...options, fromCache };
        // Only once: it comes in one page, which may be too large, and another API server's cache may be older.
        fromCache = false;
        resourceVersion = await restartingOnExpiry(() => relist(client, list, known));
        currentAt = Date.now();
        refusalsSinceAllowed ??= 0;
        announceSynced();
        const delayMs = options.watchDelayMs?.() ?? 0;
        if (delayMs > 0) await pause(delayMs, options.signal);
        if (options.signal.aborted) return;
      }
      const start = resourceVersion;
      await interruptibly((signal) => watchFrom(start, signal));
      options.onInterrupted?.(currentAt);
    } catch (thrown) {
      if (options.signal.aborted) return;
      options.onInterrupted?.(currentAt);
      if (thrown instanceof WatchAbandoned) continue;
      const error = thrown instanceof ApiError ? thrown : unexpected(options.path, thrown);
      const isRoutineExpiry = error.kind === 'expired' && resourceVersion !== null;
      if (!RESUMABLE.includes(error.kind)) resourceVersion = null;
      if (!isRoutineExpiry) {
        reported = error;
        errorStands = true;
        options.onError(error);
      }
    }
    const isRefusal = reported?.kind === 'forbidden' || reported?.kind === 'not-found';
    const delay = isRefusal ? delayAfterRefusal() : delayAfter(reported, shortRounds++);
    // A server that has asked for patience, or has said no, is not asked again early.
    if (reported && PATIENT.includes(reported.kind)) await pause(delay, options.signal);
    else if (delay > 0) await interruptibly((signal) => pause(delay, signal));
  }
}

async function relist<T extends { metadata?: V1ObjectMeta }>(
  client: ClusterClient,
  options: ListOptions,
  known: KnownObjects<T>,
): Promise<string> {
  const listed = new Set<string | undefined>();
  const resourceVersion = await listOnce<T>(client, options, (items) => {
    for (const item of items) {
      options.signal.throwIfAborted();
      listed.add(item.metadata?.uid);
      known.upsert(item);
    }
  });
  options.signal.throwIfAborted();
  known.keepOnly(listed);
  return resourceVersion;
}

/** Even clean ends back off when they follow each other quickly, or a bad gateway would make us spin. */
function delayAfter(error: ApiError | null, shortRounds: number): number {
  if (!error && shortRounds === 0) return 0;
  const rateLimiter = Math.min(FIRST_BACK_OFF_MS * 2 ** (shortRounds + 1), LAST_BACK_OFF_MS);
  return Math.max((rateLimiter * (1 + Math.random())) / 2, error?.retryAfterMs ?? 0);
}

/** An object that a handler chokes on is already marked as known, so the next round gets past it. */
function unexpected(path: string, thrown: unknown): ApiError {
  return new ApiError('server', `whyz could not process ${path}: ${quotable(reasonOf(thrown))}.`);
}
