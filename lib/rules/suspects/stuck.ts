/** The errors on which a saved log stands, where it shows no end. */
import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import {
  after,
  reportsProblem,
  isGrave,
  isProgress,
  provesStart,
  isSignalled,
  isStopping,
  isSurvivable,
  isTolerated,
  statementsOf,
  statementText,
} from '../../attempt/statements';
import type { KeptLine } from '../../model/kept-log';
import { fingerprint, SOUNDS_BAD } from '../../parse/log/problem';
import { isOfSource, unresolvedErrors } from './unresolved';

/** After this many ordinary lines, the process has moved on. */
const patience = { warning: 2, error: 6, repeated: 20 };

/** Less than an informer takes to look for its kind again. */
const retryMs = 1000;

const gotThrough =
  /\b(?:synced|sync (?:completed?|finished|done)|new leader|became leader|is held by|reconciled)\b/i;

function stands(line: KeptLine, statements: KeptLine[], isWorking: boolean): boolean {
  const later = after(statements, line).filter((other) => !isStopping(other));
  const ordinary = later.filter((other) => !reportsProblem(other));
  if (ordinary.some((other) => isProgress(other) && gotThrough.test(other.record.message))) return false;
  // Informers and elections retry in the background, whatever else starts meanwhile.
  if (isOfSource(line)) return !isWorking || (line.repeats > 1 && ordinary.length <= patience.repeated);
  if (isTolerated(line) || later.slice(0, 2).some(isTolerated)) return false;
  if (!aboutElection.test(line.record.message) && ordinary.some(isProgress)) return false;
  if (line.repeats > 1) return ordinary.length <= patience.repeated;
  if (isWorking) return false;
  if (isGrave(line)) return ordinary.length <= patience.error;
  const tellsOfError = line.record.level === 'warning' && SOUNDS_BAD.test(statementText(line));
  return tellsOfError && ordinary.length <= patience.warning;
}

/** A wait that is logged as routine, again and again, with the error that keeps it waiting. */
function routineRetry(statements: KeptLine[]): KeptLine[] {
  const closing = statements.slice(-patience.error);
  const last = closing.findLast((line) => SOUNDS_BAD.test(statementText(line)));
  if (last?.block?.kind !== 'routine' || isSurvivable(last) || isTolerated(last)) return [];
  const alike = closing.filter(({ record }) => fingerprint(record) === fingerprint(last.record));
  return alike.length > 1 && !after(closing, last).some(isProgress) ? [last] : [];
}

const waiting =
  /\b(?:wait(?:ing|s)? (?:for|on|until)|until|retry(?:ing)?|attempt|try(?:ing)? again|still trying|not (?:yet|ready)|back(?:ing)?[ -]?off)\b/i;
/** What a healthy process waits for. */
const idling =
  /\b(?:next (?:poll|run|cycle|sync|tick|interval)|events?|changes?|requests?|work|jobs?|messages?|signal|shutdown)\b/i;
const longWait = { lines: 4, ms: 30_000, quickLines: 8 };

/** A start that only says, at any level and in any words, that it still waits. */
export function endlessWait({ lines }: Attempt): KeptLine | null {
  const statements = statementsOf(lines);
  // A paste often ends in half a line.
  if (statements.at(-1)?.record.encoding === 'plain' && statements.at(-2)?.record.encoding !== 'plain')
    statements.pop();
  const isWait = (line: KeptLine): boolean => {
    const { message } = line.record;
    const isRoutine =
      idling.test(message) || aboutElection.test(message) || isTolerated(line) || isSurvivable(line);
    return waiting.test(message) && !isRoutine && !line.milestone && !line.origin?.object;
  };
  const waits = statements.slice(statements.findLastIndex((line) => !isWait(line)) + 1);
  const last = waits.at(-1);
  const wordings = new Set(waits.map(({ record }) => fingerprint(record))).size;
  if (!last || wordings > waits.length / 3 || lines.some(provesStart)) return null;
  const waitedMs = (last.at ?? Infinity) - (waits[0]?.at ?? 0);
  if (waits.length < (waitedMs >= longWait.ms ? longWait.lines : longWait.quickLines)) return null;
  return waits.findLast((line) => SOUNDS_BAD.test(line.record.message.toLowerCase())) ?? last;
}

/** Other loops start beside one whose kind is missing, and only a later start can be that one's. */
function missingKinds(lines: KeptLine[]): KeptLine[] {
  const starts = lines.filter(({ milestone }) => milestone?.kind === 'workers-started');
  const last = lines.findLast((line) => isOfSource(line) && /no matches for kind/.test(statementText(line)));
  const isUnanswered =
    last?.at != null && starts.every(({ at }) => at !== null && at - (last.at ?? 0) < retryMs);
  return last && isUnanswered && starts.some(({ position }) => position > last.position) ? [last] : [];
}

/** An informer's first, since the rest may follow from it. Then errors before warnings, and the latest first. */
export function stuckOn(attempt: Attempt): KeptLine[] {
  const { lines, sync } = attempt;
  const statements = statementsOf(lines);
  const signal = statements.findLast(isSignalled);
  const isWorking =
    sync.state === 'synced' && lines.some(({ milestone }) => milestone?.kind === 'workers-started');
  const unresolved = unresolvedErrors(attempt).filter(
    (line) =>
      line.position < (signal?.position ?? Infinity) &&
      !isSurvivable(line) &&
      stands(line, statements, isWorking),
  );
  return [
    ...new Set([
      ...unresolved.filter((line) => isGrave(line) && isOfSource(line)),
      ...unresolved.filter(isGrave),
      ...unresolved,
      ...missingKinds(lines),
    ]),
    ...(isWorking ? [] : routineRetry(statements)),
  ];
}
