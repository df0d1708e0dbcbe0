/** The errors of a process that has ended. */
import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import { ownSyncTimeout, usageOnly } from '../../attempt/ending';
import { readLeaseLoss } from '../../attempt/lease-loss';
import {
  after,
  reportsProblem,
  isGrave,
  isProgress,
  isSurvivable,
  isTolerated,
  statementsOf,
  statementText,
} from '../../attempt/statements';
import type { KeptLine } from '../../model/kept-log';
import { panicOf, wasKilled } from '../kit/panic-of';
import { fullStatement, type Statement } from '../kit/statement';
import { isOfSource, unresolvedErrors } from './unresolved';

/** Last words that report giving up on something else, whose own error came earlier. */
const givingUp =
  /caches? (?:to be synced|to sync|did not sync)|sync caches|leader ?election lost|timed out waiting|(?:retries|attempts) (?:exhausted|exceeded)|(?:giving|gave) up after/i;
/** Last words that say only that it is over. */
const signOff =
  /\b(?:exit(?:ing|ed)?|stopped|stopping|terminat(?:ed|ing)|shutting down|aborting|giving up|see above|(?:start(?:up)?|initiali[sz]ation) failed|failed to start|Java Virtual Machine)\b(?:[^:]{0,60}|: exit (?:status|code) \d{1,3})$/i;
/** The logger failed at reporting something else. */
const loggerDied = /^log: (?:exiting because of error|cannot create log)|^--- Logging error ---/;
/** Last words that say only that time ran out. */
const ranOut = /(?:deadline exceeded|deadline has elapsed|timed out|timeout)\W{0,3}$/i;
/** The program's own fault, whatever words the message goes on to use. */
const bug =
  /^(?:runtime error: |concurrent map |all goroutines are asleep|interface conversion: |assignment to entry in nil map|(?:java\.lang\.)?(?:NullPointer|ClassCast|(?:Array)?IndexOutOfBounds)Exception|(?:Attribute|Index|Name|Reference)Error|TypeError: Cannot read)/;

const lastWordsCount = 3;
const closingMs = 2000;
/** How far back, in statements, the error behind a sign-off may lie. */
const reach = 8;

function closingStatements({ lines, until, run }: Attempt): KeptLine[] {
  return statementsOf(lines).filter(({ at }) => run?.withoutStatus || at === null || until - at <= closingMs);
}

/** The problems that it made on its way out, latest first. */
export function lastWords(attempt: Attempt): KeptLine[] {
  return closingStatements(attempt).filter(reportsProblem).slice(-lastWordsCount).reverse();
}

/** The problems that lead up to this one with no progress between, latest first and errors before warnings. */
function leadingUpTo(final: KeptLine, lines: KeptLine[]): KeptLine[] {
  const before = statementsOf(lines)
    .filter(({ position }) => position < final.position)
    .slice(-reach);
  const problems = before
    .slice(before.findLastIndex(isProgress) + 1)
    .filter((line) => reportsProblem(line) && !isSurvivable(line) && !isTolerated(line))
    .reverse();
  return [...problems.filter(isGrave), ...problems.filter((line) => !isGrave(line))];
}

function finalWord(attempt: Attempt): KeptLine | undefined {
  const closing = closingStatements(attempt);
  const problems = closing.filter((line) => reportsProblem(line) && !isSurvivable(line));
  // Other threads go on complaining while a fatal error takes the process down.
  const recent = problems.slice(-reach);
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
  if (loss)
    return earlier(loss.renewal && /forbidden/i.test(statementText(loss.renewal)) ? [loss.renewal] : []);
  if (usageOnly(lines) || (panic && bug.test(panic.message))) return [];

  const isQuiet = wasKilled(attempt) || attempt.run?.end?.exitCode === 0;
  const line = panic?.line ?? (isQuiet ? undefined : finalWord(attempt));
  const final = line && fullStatement(line, lines, true, panic?.message);
  const gaveUp =
    sync.timeout !== null || ownSyncTimeout(lines) !== null || (final && givingUp.test(final.text));
  if (final && !gaveUp) {
    if (panic) return [final];
    const before = leadingUpTo(final.line, lines);
    if (signOff.test(statementText(final.line)) || loggerDied.test(final.text))
      return [...earlier(before.filter(isGrave)), final, ...earlier(before)];
    if (ranOut.test(statementText(final.line))) return [final, ...earlier(before)];
    const isAdjacent = (other: KeptLine): boolean =>
      isGrave(other) && statementsOf(after(lines, other)).indexOf(final.line) < 2;
    return [final, ...earlier(before.filter(isAdjacent))];
  }

  // Errors that a working controller lived with do not explain its end.
  const unresolved = unresolvedErrors(attempt).filter((other) => other !== line && !isSurvivable(other));
  const own = final ? [final] : [];
  if (sync.state === 'synced' && !sync.timeout)
    return [...earlier(unresolved.filter((other) => aboutElection.test(statementText(other)))), ...own];
  if (!gaveUp) return earlier(unresolved.filter((other) => isOfSource(other) || other.repeats > 1));
  const others = unresolved.filter((other) => !isOfSource(other) && !isTolerated(other));
  const roots = others.filter((other) => other.repeats > 1 || !after(lines, other).some(isProgress));
  return [...earlier([...unresolved.filter(isOfSource), ...roots]), ...own];
}
