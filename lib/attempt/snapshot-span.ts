/** A status and a log are saved at different moments, and their times may be in different zones. */
import type { KeptLine } from '../model/kept-log';
import type { AttemptFacts } from './facts';

export interface RunSpan {
  startedAt: number | null;
  endedAt: number | null;
}

/** Further apart than this, two times may differ by a time zone. */
export const sameClockMs = 600_000;

/** A status rounds down to whole seconds. */
const roundingMs = 1000;

/** A runtime may stamp the start just after the process has begun to log. */
const launchMs = 250;

export function lastTimeIn(lines: KeptLine[]): number | null {
  return lines.findLast(({ at }) => at !== null)?.at ?? null;
}

/** True for a log that was over when this run began, or began after it had ended. */
export function fallsOutside(lines: KeptLine[], { startedAt, endedAt }: RunSpan): boolean {
  const [first, last] = [lines.find(({ at }) => at !== null)?.at ?? null, lastTimeIn(lines)];
  if (first === null || last === null || endedAt === null) return false;
  const isEarlier = startedAt !== null && first < startedAt - launchMs && last < startedAt + roundingMs;
  return isEarlier || first >= endedAt + roundingMs;
}

/** The run's span on its log's clock, so that no silence is measured between two runs or two zones. */
export function spanBesideLog(lines: KeptLine[], span: RunSpan): RunSpan {
  const { startedAt, endedAt } = span;
  const last = lastTimeIn(lines);
  if (endedAt === null || last === null) return span;
  if (fallsOutside(lines, span))
    return { startedAt: startedAt === null ? null : last - (endedAt - startedAt), endedAt: last };
  return Math.abs(endedAt - last) > sameClockMs ? { startedAt, endedAt: last } : span;
}

/** The run's span on the cluster's clock, which its events are on. */
export function spanBesideEvents(facts: AttemptFacts): RunSpan {
  const { isSnapshot, run, lines } = facts;
  const told = { startedAt: run?.startedAt ?? null, endedAt: run?.end?.finishedAt ?? null };
  return isSnapshot && fallsOutside(lines, told) ? told : facts;
}
