/** The errors on which a saved log stands, where it shows no end. */
import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import {
  after,
  reportsProblem,
  isGrave,
  isProgress,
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

/** Latest first, and errors before warnings. */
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
    ...unresolved.filter(isGrave),
    ...unresolved.filter((line) => !isGrave(line)),
    ...(isWorking ? [] : routineRetry(statements)),
  ];
}
