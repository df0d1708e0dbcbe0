import { setTimeout as sleep } from 'node:timers/promises';

/** Waits, unless cancelled. Returns whether the caller should go on. */
export function pause(ms: number, signal: AbortSignal): Promise<boolean> {
  return sleep(Math.max(ms, 0), true, { signal }).catch(() => false);
}

export function aborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Reads a Go duration such as `500ms` or `1m30s`. */
export function parseDuration(text: string | undefined): number | undefined {
  const parts = [...(text ?? '').matchAll(/([\d.]+)(ms|s|m|h)/g)];
  if (parts.length === 0) return undefined;
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

/** Writes a duration below an hour as Go does: `40s`, `5m0s`. */
export function formatDuration(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  return `${minutes > 0 ? `${minutes}m` : ''}${(ms % 60_000) / 1000}s`;
}
