import type { Attempt } from '../attempt/attempt';
import { aboutElection } from '../attempt/election';
import { errorLifetimeMs } from '../attempt/sync';
import { isComplaint, type KeptLine } from '../model/kept-log';
import { panicOf } from './kit/panic-of';
import { statementOf, type Statement } from './kit/statement';

const stopNoise = /after stop sequence|context canceled/i;
/** Errors that the libraries retry: they never end a process. */
const retried = /^Reconciler error/;

/** Last words that report giving up on something else, whose own error came earlier. */
const givingUp =
  /caches? (?:to be synced|to sync|did not sync)|sync caches|leader ?election lost|timed out waiting/i;

const lastWordsCount = 3;

function complaints(lines: KeptLine[]): KeptLine[] {
  return lines.filter(
    (line) =>
      line.milestone?.kind !== 'probe-echo' &&
      isComplaint(line.record) &&
      !stopNoise.test(statementOf(line).text),
  );
}

/** Complaints that no progress followed, latest first. */
export function standingErrors({ lines, sync }: Attempt): KeptLine[] {
  const lastOf = (...kinds: string[]): number =>
    lines.findLast((line) => kinds.includes(line.milestone?.kind ?? ''))?.number ?? 0;
  const progressed = lastOf('workers-started', 'sync-finished', 'lease-acquired');
  const ofSources = sync.lanes.flatMap((lane) => lane.failure ?? []);
  const others = complaints(lines).filter(
    (line) => line.number > progressed && line.milestone?.kind !== 'source-failing',
  );
  return [...new Set([...ofSources, ...others])].sort((a, b) => b.number - a.number);
}

/** The complaints that it made on its way out, latest first. */
export function lastWords(attempt: Attempt): KeptLine[] {
  const { lines, until } = attempt;
  const closing = complaints(lines).filter((line) => line.at === null || until - line.at <= 2000);
  return closing.slice(-lastWordsCount).reverse();
}

function suspectsOfCrash(attempt: Attempt): Statement[] {
  const panic = panicOf(attempt);
  if (panic && !givingUp.test(panic.message)) return [{ line: panic.line, text: panic.message }];
  const killed = attempt.probeKill !== null || attempt.run?.end?.exitCode === 137;
  const [final] = killed
    ? []
    : lastWords(attempt)
        .map(statementOf)
        .filter(({ text }) => !retried.test(text));
  const gaveUp = attempt.sync.timeout !== null || panic !== null || (final && givingUp.test(final.text));
  if (final && !gaveUp) return [final];

  // Errors that a working controller lived with do not explain its end.
  const wasWorking = attempt.sync.state === 'synced';
  const standing = standingErrors(attempt).map(statementOf);
  if (wasWorking) return standing.filter(({ text }) => aboutElection.test(text));
  return gaveUp
    ? standing
    : standing.filter(({ line }) => line.milestone?.kind === 'source-failing' || line.repeats > 1);
}

/** A kind that failed from the start, and that the controller went to work without. */
function isOptional({ firstAt }: KeptLine, attempt: Attempt): boolean {
  const { sync, run } = attempt;
  if (attempt.stuckWorkers) return false;
  if (sync.finishedAt !== null) return (firstAt ?? 0) < sync.finishedAt;
  return (run?.metrics.workSeenAt.size ?? 0) > 0;
}

/** A live process is blamed only for an error that persists and that is seen to hold it up. */
function holdsUp(line: KeptLine, attempt: Attempt): boolean {
  const age = attempt.until - (line.at ?? attempt.until);
  if (age > errorLifetimeMs) return false;
  const ofSource = line.milestone?.kind === 'source-failing';
  if (attempt.progress === 'working') return ofSource && line.repeats >= 3 && !isOptional(line, attempt);
  if (ofSource) return line.repeats >= 2 || age >= 5000;
  if (line.repeats < 2) return false;
  return (
    !attempt.ready || (attempt.election?.role !== 'leader' && aboutElection.test(statementOf(line).text))
  );
}

/** The errors that may be to blame, the likeliest first. */
export function suspectsOf(attempt: Attempt): Statement[] {
  // A process that has given up on its sync is as good as dead, though its status may lag.
  const gaveUp = attempt.sync.timeout !== null && attempt.progress !== 'working';
  if (attempt.crashed || gaveUp) return suspectsOfCrash(attempt);
  return standingErrors(attempt)
    .filter((line) => holdsUp(line, attempt))
    .map(statementOf);
}
