import { setMaxListeners } from 'node:events';

export interface Timeout {
  /** Aborts with the parent's reason, or with the timeout's. */
  signal: AbortSignal;
  /** From now on only the parent aborts it. */
  stopClock(): void;
  /** Sets the clock anew, with another error. */
  restart(ms: number, timeoutError: () => Error): void;
  release(): void;
}

/** Not `AbortSignal.any`: on Node 20 that leaks an entry on a long-lived parent for each call. */
export function startDeadline(parent: AbortSignal, ms: number, timeoutError: () => Error): Timeout {
  const controller = new AbortController();
  let timer = setTimeout(() => controller.abort(timeoutError()), ms);
  const unlink = onAbort(parent, () => controller.abort(parent.reason));
  return {
    signal: controller.signal,
    stopClock: () => clearTimeout(timer),
    restart(nextMs, nextError): void {
      clearTimeout(timer);
      timer = setTimeout(() => controller.abort(nextError()), nextMs);
    },
    release(): void {
      clearTimeout(timer);
      unlink();
    },
  };
}

/** One signal can serve thousands of pods, and its own list of listeners is walked on each addition. */
const abortListeners = new WeakMap<AbortSignal, Set<() => void>>();

/** Calls the listener at once if the signal has already aborted. Returns what removes it. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) {
    listener();
    return () => {};
  }
  const listeners = abortListeners.get(signal) ?? listenTo(signal);
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function listenTo(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  abortListeners.set(signal, listeners);
  // Streams add their own, which Node would report as a leak.
  setMaxListeners(0, signal);
  const callAll = (): void => {
    for (const listener of listeners) listener();
    listeners.clear();
  };
  signal.addEventListener('abort', callAll, { once: true });
  return listeners;
}

/** Stops waiting on abort. The work itself goes on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const unlink = onAbort(signal, () => reject(signal.reason as Error));
    void work.then(resolve, reject).finally(unlink);
  });
}

/** Resolves early on abort. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      unlink();
      resolve();
    }, ms);
    const unlink = onAbort(signal, () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

export function every(intervalMs: number, signal: AbortSignal, callback: () => void): void {
  const timer = setInterval(callback, intervalMs);
  onAbort(signal, () => clearInterval(timer));
}
