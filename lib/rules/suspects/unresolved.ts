/** The errors of a process that is still running. */
import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import { provesStart, reportsProblem, statementsOf, statementText } from '../../attempt/statements';
import { errorLifetimeMs } from '../../attempt/sync';
import type { KeptLine } from '../../model/kept-log';

export function isOfSource({ milestone }: KeptLine): boolean {
  return milestone?.kind === 'source-failing';
}

/** Problems that no progress followed, latest first. */
export function unresolvedErrors({ lines, sync }: Attempt): KeptLine[] {
  const progressed = lines.findLast(provesStart)?.number ?? 0;
  const ofSources = sync.informers.flatMap((informer) => informer.failure ?? []);
  const others = statementsOf(lines).filter(
    (line) => line.number > progressed && !isOfSource(line) && reportsProblem(line),
  );
  return [...new Set([...ofSources, ...others])].sort((a, b) => b.number - a.number);
}

/** A process that is starting is blamed only for an error that persists and that is seen to hold it up. */
export function holdsUp(line: KeptLine, attempt: Attempt): boolean {
  const age = attempt.until - (line.at ?? attempt.until);
  if (age > errorLifetimeMs) return false;
  if (isOfSource(line)) return line.repeats >= 2 || age >= 5000;
  if (line.repeats < 2) return false;
  return !attempt.ready || (attempt.election?.role !== 'leader' && aboutElection.test(statementText(line)));
}
