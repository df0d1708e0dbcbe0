/** The errors of a process that is still running. */
import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import { isBreakthrough, isComplaint, remarksOf, textOf } from '../../attempt/remarks';
import { errorLifetimeMs } from '../../attempt/sync';
import type { KeptLine } from '../../model/kept-log';

export function isOfSource({ milestone }: KeptLine): boolean {
  return milestone?.kind === 'source-failing';
}

/** Complaints that no progress followed, latest first. */
export function standingErrors({ lines, sync }: Attempt): KeptLine[] {
  const progressed = lines.findLast(isBreakthrough)?.number ?? 0;
  const ofSources = sync.lanes.flatMap((lane) => lane.failure ?? []);
  const others = remarksOf(lines).filter(
    (line) => line.number > progressed && !isOfSource(line) && isComplaint(line),
  );
  return [...new Set([...ofSources, ...others])].sort((a, b) => b.number - a.number);
}

/** A process that is starting is blamed only for an error that persists and that is seen to hold it up. */
export function holdsUp(line: KeptLine, attempt: Attempt): boolean {
  const age = attempt.until - (line.at ?? attempt.until);
  if (age > errorLifetimeMs) return false;
  if (isOfSource(line)) return line.repeats >= 2 || age >= 5000;
  if (line.repeats < 2) return false;
  return !attempt.ready || (attempt.election?.role !== 'leader' && aboutElection.test(textOf(line)));
}
