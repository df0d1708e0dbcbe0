import { setTimeout as sleep } from 'node:timers/promises';
import { parseGoDuration } from '../../lib/parse/duration';

/** Waits, unless cancelled. Returns whether the caller should go on. */
export function pause(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(Math.max(ms, 0), true, { signal }).catch(() => false);
}

export function aborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}

/** Reads a Go duration such as `500ms` or `1m30s`. */
export function parseDuration(text: string | undefined): number | undefined {
  return parseGoDuration(text ?? '') ?? undefined;
}

/** Writes a duration below an hour as Go does: `40s`, `5m0s`. */
export function formatDuration(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return `${minutes > 0 ? `${minutes}m` : ''}${(ms % 60_000) / 1000}s`;
}
