import type { V1ObjectMeta } from '@kubernetes/client-node';
import { timeOf, type Raw } from './raw';

/** A write can take this long to arrive, so a smaller difference may be no more than that. */
const SMALLEST_OFFSET_MS = 15_000;

function owns(fields: unknown, [key, ...rest]: string[]): boolean {
  if (typeof fields !== 'object' || fields === null) return false;
  return key === undefined || owns((fields as Record<string, unknown>)[key], rest);
}

/**
 * How far ahead the clock of an object's writer is, or 0 if that cannot be told. The writer put its own
 * time at `path`, and the API server noted in `managedFields` when that write arrived.
 */
export function clockOffsetOf(
  metadata: Raw<V1ObjectMeta> | undefined,
  path: string[],
  stampedAt: number | null,
): number {
  const arrivals = (metadata?.managedFields ?? [])
    .filter(({ fieldsV1 }) => owns(fieldsV1, path))
    .flatMap(({ time }) => timeOf(time) ?? []);
  // With several writers, there is no telling whose time it is.
  const [arrivedAt] = arrivals;
  if (stampedAt === null || arrivedAt === undefined || arrivals.length > 1) return 0;
  const offsetMs = Math.floor(stampedAt / 1000) * 1000 - arrivedAt;
  return Math.abs(offsetMs) < SMALLEST_OFFSET_MS ? 0 : offsetMs;
}

/** A time from a clock that is `offsetMs` ahead. */
export function unskewed(time: number | null, offsetMs: number): number | null {
  return time === null ? null : time - offsetMs;
}
