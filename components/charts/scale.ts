import { formatDuration } from '../../lib/text/format';
import type { Span } from '../../lib/view/detail';
import { zoneOffset, type Zone } from '../shared/time';

const day = 86_400_000;
const timeSteps = [
  ...[10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 20, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60_000),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3_600_000),
];

/** The smallest round step that covers `lengthMs` in at most `parts` steps. */
function timeStep(lengthMs: number, parts: number): number {
  return timeSteps.find((step) => step * parts >= lengthMs) ?? Math.ceil(lengthMs / parts / day) * day;
}

function multiples(step: number, toCover: number): number[] {
  return Array.from({ length: Math.max(1, Math.ceil(toCover / step)) + 1 }, (_, index) => index * step);
}

/** From zero to the first round duration that is not below `lengthMs`. */
export function durationTicks(lengthMs: number, parts: number): number[] {
  return multiples(timeStep(lengthMs, parts), lengthMs);
}

/** From zero to the first round whole number that is not below `highest`. */
export function countTicks(highest: number, parts: number): number[] {
  const least = Math.max(1, highest / parts);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 2.5, 3, 4, 5]
    .map((factor) => factor * magnitude)
    .find((size) => size >= least && Number.isInteger(size));
  return multiples(step ?? 10 * magnitude, highest);
}

/** Round times of day inside the span. */
export function clockTicks({ from, to }: Span, zone: Zone): number[] {
  const step = Math.max(1000, timeStep(to - from, 6));
  const offset = zoneOffset(from, zone);
  const first = Math.ceil((from + offset) / step) * step - offset;
  return multiples(step, to - first)
    .map((distance) => first + distance)
    .filter((at) => at <= to);
}

/** Where a time lies on the axis, from 0 to 100; times outside it stick to its ends. */
export function percentOf(at: number, axis: Span): number {
  return Math.min(100, Math.max(0, ((at - axis.from) / (axis.to - axis.from)) * 100));
}

export function overlaps(span: Span, axis: Span): boolean {
  return span.to >= axis.from && span.from <= axis.to;
}

export function formatOffset(ms: number): string {
  if (ms === 0) return '0';
  return ms >= 1000 && ms < 10_000 ? `${Number((ms / 1000).toFixed(2))} s` : formatDuration(ms);
}

let compact: Intl.NumberFormat | undefined;

/** The first use of `Intl` takes about 20 ms, which a page of small counts is spared. */
export function formatCount(count: number): string {
  if (Math.abs(count) < 999.5) return String(Math.round(count));
  if (count < 10_000) return Math.round(count).toLocaleString('en');
  compact ??= new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
  return compact.format(count);
}
