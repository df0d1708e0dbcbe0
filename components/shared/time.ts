import { isUndated } from '../../lib/parse/undated';
import { formatDuration } from '../../lib/text/format';
import type { Deadline } from '../../lib/view/phases';

export type Zone = 'local' | 'utc';
export type Precision = 'day' | 'minute' | 'second' | 'millisecond' | 'full';

/** The share of a deadline from which it is drawn as a worry. */
export const nearShare = 0.7;

export function zoneOffset(at: number, zone: Zone): number {
  return zone === 'utc' ? 0 : -new Date(at).getTimezoneOffset() * 60_000;
}

export function formatTime(at: number, zone: Zone, precision: Precision = 'second'): string {
  const iso = new Date(at + zoneOffset(at, zone)).toISOString().replace('T', ' ');
  const slices = { day: [5, 16], minute: [11, 16], second: [11, 19], millisecond: [11, 23], full: [0, 19] };
  // Saved text may give no date, and the one that stands in for it is not to be shown.
  return iso.slice(...slices[isUndated(at) && precision === 'full' ? 'second' : precision]);
}

/** For a figure that ticks, where milliseconds would only flicker. */
export function formatSeconds(ms: number): string {
  return ms < 500 ? '0 s' : formatDuration(Math.round(ms / 1000) * 1000);
}

function usedMs(deadline: Deadline, now: number): number {
  return Math.max(0, Math.min(deadline.stoppedAt ?? now, deadline.dueAt) - deadline.startedAt);
}

export function isNear(deadline: Deadline, now: number): boolean {
  return (
    deadline.id !== 'back-off' && usedMs(deadline, now) >= nearShare * (deadline.dueAt - deadline.startedAt)
  );
}

export function describeDeadline(deadline: Deadline, now: number): string {
  const budget = formatSeconds(deadline.dueAt - deadline.startedAt);
  if (deadline.id === 'rollout' && deadline.stoppedAt === null)
    return `${formatSeconds(deadline.dueAt - now)} of ${budget} left`;
  const formatUsed = deadline.stoppedAt === null ? formatSeconds : formatDuration;
  if (deadline.id !== 'back-off') return `${formatUsed(usedMs(deadline, now))} of ${budget} used`;
  if (deadline.stoppedAt !== null) return `waited ${formatSeconds(deadline.stoppedAt - deadline.startedAt)}`;
  return deadline.dueAt - now < 500 ? 'retry due' : `retry in ${formatSeconds(deadline.dueAt - now)}`;
}
