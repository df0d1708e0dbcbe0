/** The errors of a process that has ended. */
import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import { ownSyncTimeout, usageOnly } from '../../attempt/ending';
import { readLeaseLoss } from '../../attempt/lease-loss';
import {
  after,
  isComplaint,
  isGrave,
  isProgress,
  isSurvivable,
  isTolerated,
  remarksOf,
  textOf,
} from '../../attempt/remarks';
import type { KeptLine } from '../../model/kept-log';
import { panicOf, wasKilled } from '../kit/panic-of';
import { fullStatement, type Statement } from '../kit/statement';
import { isOfSource, standingErrors } from './standing';

/** Last words that report giving up on something else, whose own error came earlier. */
const givingUp =
  /caches? (?:to be synced|to sync|did not sync)|sync caches|leader ?election lost|timed out waiting|(?:retries|attempts) (?:exhausted|exceeded)|(?:giving|gave) up after/i;
/** Last words that say only that it is over. */
const signOff =
  /\b(?:exit(?:ing|ed)?|stopped|stopping|terminat(?:ed|ing)|shutting down|aborting|giving up|see above|(?:start(?:up)?|initiali[sz]ation) failed|failed to start|Java Virtual Machine)\b(?:[^:]{0,60}|: exit (?:status|code) \d{1,3})$/i;
/** Last words that say only that time ran out. */
const ranOut = /(?:deadline exceeded|deadline has elapsed|timed out|timeout)\W{0,3}$/i;
/** The program's own fault, whatever words the message goes on to use. */
const bug =
  /^(?:runtime error: |concurrent map |all goroutines are asleep|interface conversion: |assignment to entry in nil map|(?:java\.lang\.)?(?:NullPointer|ClassCast|(?:Array)?IndexOutOfBounds)Exception|(?:Attribute|Index|Name|Reference)Error|TypeError: Cannot read)/;

const lastWordsCount = 3;
const closingMs = 2000;
/** How far back, in statements, the error behind a sign-off may lie. */
const reach = 8;

function closingRemarks({ lines, until, run }: Attempt): KeptLine[] {
  return remarksOf(lines).filter(({ at }) => run?.untold || at === null || until - at <= closingMs);
}

/** The complaints that it made on its way out, latest first. */
export function lastWords(attempt: Attempt): KeptLine[] {
  return closingRemarks(attempt).filter(isComplaint).slice(-lastWordsCount).reverse();
}

/** The complaints that lead up to this one with no progress between, latest first and errors before warnings. */
function leadingUpTo(final: KeptLine, lines: KeptLine[]): KeptLine[] {
  const before = remarksOf(lines)
    .filter(({ position }) => position < final.position)
    .slice(-reach);
  const complaints = before
    .slice(before.findLastIndex(isProgress) + 1)
    .filter((line) => isComplaint(line) && !isSurvivable(line) && !isTolerated(line))
    .reverse();
  return [...complaints.filter(isGrave), ...complaints.filter((line) => !isGrave(line))];
}

function finalWord(attempt: Attempt): KeptLine | undefined {
  const closing = closingRemarks(attempt);
  const complaints = closing.filter((line) => isComplaint(line) && !isSurvivable(line));
  // Other threads go on complaining while a fatal error takes the process down.
  const recent = complaints.slice(-reach);
  const final =
    recent.findLast(({ record }) => record.level === 'fatal') ?? recent.findLast(isGrave) ?? recent.at(-1);
  const wasOvertaken = final?.record.level !== 'fatal' && final && after(closing, final).some(isProgress);
  if (final && !(wasOvertaken && (isTolerated(final) || !isGrave(final)))) return final;
  // Go's `log.Fatal` gives no level, and need not use any word of alarm.
  const last = closing.at(-1);
  return last?.record.level === null && last.block?.kind === 'routine' && !isProgress(last)
    ? last
    : undefined;
}

export function suspectsOfCrash(attempt: Attempt): Statement[] {
  const { lines, sync } = attempt;
  const earlier = (some: KeptLine[]): Statement[] => some.map((line) => fullStatement(line, lines, false));
  const panic = panicOf(attempt);
  const loss = wasKilled(attempt) ? null : readLeaseLoss(lines);
  // A renewal that timed out is the loss itself; one that was refused is a cause of its own.
  if (loss) return earlier(loss.renewal && /forbidden/i.test(textOf(loss.renewal)) ? [loss.renewal] : []);
  if (usageOnly(lines) || (panic && bug.test(panic.message))) return [];

  const isQuiet = wasKilled(attempt) || attempt.run?.end?.exitCode === 0;
  const line = panic?.line ?? (isQuiet ? undefined : finalWord(attempt));
  const final = line && fullStatement(line, lines, true, panic?.message);
  const gaveUp =
    sync.timeout !== null || ownSyncTimeout(lines) !== null || (final && givingUp.test(final.text));
  if (final && !gaveUp) {
    if (panic) return [final];
    const before = leadingUpTo(final.line, lines);
    if (signOff.test(textOf(final.line)))
      return [...earlier(before.filter(isGrave)), final, ...earlier(before)];
    if (ranOut.test(textOf(final.line))) return [final, ...earlier(before)];
    const isAdjacent = (other: KeptLine): boolean =>
      isGrave(other) && remarksOf(after(lines, other)).indexOf(final.line) < 2;
    return [final, ...earlier(before.filter(isAdjacent))];
  }

  // Errors that a working controller lived with do not explain its end.
  const standing = standingErrors(attempt).filter((other) => other !== line && !isSurvivable(other));
  const own = final ? [final] : [];
  if (sync.state === 'synced' && !sync.timeout)
    return [...earlier(standing.filter((other) => aboutElection.test(textOf(other)))), ...own];
  if (!gaveUp) return earlier(standing.filter((other) => isOfSource(other) || other.repeats > 1));
  const others = standing.filter((other) => !isOfSource(other) && !isTolerated(other));
  const roots = others.filter((other) => other.repeats > 1 || !after(lines, other).some(isProgress));
  return [...earlier([...standing.filter(isOfSource), ...roots]), ...own];
}
