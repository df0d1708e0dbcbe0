import type { AttemptDetail, Span } from '../../lib/view/detail';
import type { Deadline, PhaseId } from '../../lib/view/phases';
import { durationTicks } from './scale';

const maxTickSteps = 8;
/** A deadline further off than this many times the attempt's age would squeeze the start into a sliver. */
const deadlineReach = 5;
/** Likewise for a pod that waited on, in lengths of the start. */
const waiterReach = 2;

export interface TimeAxis extends Span {
  /** Distances from `from`. */
  ticks: number[];
  /** Where whatever still runs is drawn to: the present, or the window's end. */
  present: number;
  unobserved: Span[];
}

/** The window of a long run covers only its recent past, so the start may lie before it. */
export function startupBegin(attempt: AttemptDetail): number {
  return Math.min(attempt.window.from, attempt.phases[0]?.startedAt ?? Infinity);
}

/** When the start, and what its findings point at, was over. Null while it is under way. */
export function startupEnd(attempt: AttemptDetail): number | null {
  const startOf = (id: PhaseId): number | undefined =>
    attempt.phases.find((phase) => phase.id === id)?.startedAt;
  const atWork = startOf('working') ?? startOf('workers');
  const moments = [...attempt.gaps.map((gap) => gap.to ?? Infinity), ...attempt.marks.map((mark) => mark.at)];
  // A process that logs no workers still has a start worth seeing, when a finding marks it out.
  const over = atWork ?? attempt.endedAt ?? (moments.length > 0 ? attempt.readyAt : null);
  if (over === null) return null;
  const end = Math.max(over, attempt.readyAt ?? over, ...moments);
  if (end === Infinity) return attempt.endedAt;
  const reach = end + (end - startupBegin(attempt)) * waiterReach;
  const released = (attempt.waiters?.value?.pods ?? []).map((pod) => pod.until ?? end);
  return Math.max(end, ...released.filter((at) => at <= reach));
}

export function syncTimeout({ deadlines }: AttemptDetail): Deadline | undefined {
  return deadlines.findLast(({ id }) => id === 'cache-sync');
}

/** The axis that an attempt's charts share. It ends on a tick, so that it grows in steps and not with each second. */
export function attemptAxis(attempt: AttemptDetail, now: number, startupOnly: boolean): TimeAxis {
  const from = startupOnly ? startupBegin(attempt) : attempt.window.from;
  const present = Math.max(from, attempt.window.to ?? now);
  const timeout = attempt.sync.value?.forecast && syncTimeout(attempt);
  const forecastReach = timeout ? (timeout.dueAt - from) * 2 : 0;
  const comingUp = attempt.deadlines
    .filter((deadline) => deadline.stoppedAt === null && deadline.id !== 'back-off')
    .map((deadline) => deadline.dueAt)
    .concat(attempt.sync.value?.forecast?.value.endsAt ?? [])
    // A forecast is drawn against its timeout, however early in the run.
    .filter((dueAt) => dueAt - from <= Math.max((present - from) * deadlineReach, forecastReach));
  const end = startupOnly ? (startupEnd(attempt) ?? present) : Math.max(present, ...comingUp);
  const ticks = durationTicks(Math.max(100, (end - from) * 1.02), maxTickSteps);
  const beforeWindow = from < attempt.window.from ? [{ from, to: attempt.window.from }] : [];
  return {
    from,
    to: from + (ticks.at(-1) ?? 0),
    ticks,
    present,
    unobserved: [...beforeWindow, ...attempt.unobserved],
  };
}
