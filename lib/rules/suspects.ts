import type { Attempt } from '../attempt/attempt';
import { provesStart, isProgress, isSurvivable, isTolerated, statementsOf } from '../attempt/statements';
import { fullStatement, type Statement } from './kit/statement';
import { suspectsOfCrash } from './suspects/last-words';
import { endlessWait, stuckOn } from './suspects/stuck';
import { holdsUp, unresolvedErrors } from './suspects/unresolved';
import { isFromTheStart } from './work/successes';
import type { Work } from './work/work';
import type { KeptLine } from '../model/kept-log';
import { fingerprint } from '../parse/log/problem';

function suspectsOfSavedLog(attempt: Attempt): Statement[] {
  const { lines } = attempt;
  const last = statementsOf(lines).at(-1);
  const stuck = stuckOn(attempt).map((line) =>
    fullStatement(line, lines, line === last && line.repeats === 1 && line.record.level === null),
  );
  const wait = endlessWait(attempt);
  if (wait) {
    const wording = fingerprint(wait.record);
    const others = lines.filter(({ record }) => fingerprint(record) !== wording);
    stuck.push({ ...fullStatement(wait, others, false), isEndlessWait: true });
  }
  // A last line with no level may be an error in mild words: a rule can tell.
  const mayBeError =
    last?.block?.kind === 'routine' &&
    last.record.level === null &&
    !isProgress(last) &&
    !isTolerated(last) &&
    !lines.some(provesStart);
  return mayBeError ? [...stuck, fullStatement(last, lines, false)] : stuck;
}

/** A saved log may be a fragment, so there its work is trusted only on errors that it sees in full. */
function isJudged(line: KeptLine, work: Work, attempt: Attempt): boolean {
  if (work.state === 'unjudged') return false;
  const outage = work.outages.find(({ failure }) => failure?.line.milestone && failure.line === line);
  if (outage) return isFromTheStart(outage.since, attempt);
  return line.milestone?.kind === 'source-skipped' || Boolean(line.origin?.object);
}

/** The errors that may be to blame, the likeliest first. */
export function suspectsOf(attempt: Attempt, work: Work): Statement[] {
  if (attempt.crashed) return suspectsOfCrash(attempt);
  if (attempt.run?.withoutStatus)
    return suspectsOfSavedLog(attempt).filter(({ line }) => !isJudged(line, work, attempt));
  if (attempt.progress === 'working') return [];
  // A process that has given up on its sync is as good as dead, though its status may lag.
  if (attempt.sync.timeout !== null) return suspectsOfCrash(attempt);
  return unresolvedErrors(attempt)
    .filter((line) => holdsUp(line, attempt) && !isSurvivable(line))
    .map((line) => fullStatement(line, attempt.lines, false));
}
