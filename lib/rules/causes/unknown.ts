import type { Attempt } from '../../attempt/attempt';
import { after, isGrave, isStopping, reportsProblem, statementsOf } from '../../attempt/statements';
import { describe, readLog } from '../kit/commands';
import { evidence, logEvidence } from '../kit/evidence';
import { obstaclesOf } from '../kit/obstacles';
import { gist } from '../kit/shorten';
import { statementOf } from '../kit/statement';
import type { CauseRule, Diagnosis } from '../rule';
import { lastWords } from '../suspects/last-words';
import { endlessWait, stuckOn } from '../suspects/stuck';
import type { KeptLine } from '../../model/kept-log';
import { isOfSource } from '../suspects/unresolved';
import { retrying } from '../../attempt/ending';

function fromCrash(attempt: Attempt): Diagnosis {
  const [words] = lastWords(attempt);
  const end = attempt.run?.end;
  const log = attempt.run?.signals.log;
  const said = words ? statementOf(words).text : end?.message;
  const detail = said
    ? `after: ${gist(said, 190)}`
    : log?.available === false
      ? 'and its log cannot be read'
      : attempt.lines.length === 0 && attempt.isSnapshot
        ? 'and this text has no log of it'
        : 'with no error in its log';
  return {
    summary: `${end && end.exitCode >= 0 ? `Exited with code ${end.exitCode}` : 'Ended'} ${detail}`,
    subject: null,
    confidence: 'likely',
    evidence: [
      ...(words ? lastWords(attempt).reverse() : attempt.lines.slice(-3)).map((line) => logEvidence(line)),
      end?.message && evidence('status', end.message),
    ],
    nextSteps: [readLog(attempt, 'whyz does not recognise this failure. Read the whole log:')],
  };
}

/** Logged as an error, and not by something that tries again. */
function isFinal(line: KeptLine): boolean {
  return line.record.level === 'error' && !isOfSource(line) && !retrying.test(line.record.message);
}

/** With no status, a log is fine only if progress follows its last error. */
function fromLogAlone(attempt: Attempt): Diagnosis | null {
  const isLast = (line: KeptLine): boolean =>
    after(statementsOf(attempt.lines), line).every((later) => reportsProblem(later) || isStopping(later));
  const error = stuckOn(attempt).find(
    (line) =>
      !line.origin?.object &&
      (line.repeats >= 3 ? isGrave(line) || isLast(line) : isFinal(line) && isLast(line)),
  );
  const line = error ?? endlessWait(attempt);
  if (!line || attempt.sync.state === 'synced') return null;
  const lead = !error
    ? 'It waits without end'
    : line.repeats >= 3
      ? 'It fails again and again with'
      : 'Its log ends on an error';
  return {
    summary: `${lead}: ${gist(statementOf(line).text, 190)}`,
    subject: null,
    confidence: 'likely',
    evidence: [logEvidence(line)],
    nextSteps: [readLog(attempt, 'whyz does not recognise this failure. Read the whole log:')],
  };
}

export const unknownCause: CauseRule = {
  id: 'unknown',
  label: 'Cause unknown',
  meaning: 'It failed, and no rule recognises why. whyz shows the most telling lines rather than guess.',
  signs:
    'A crash, an obstacle to starting, or a saved log that ends on an error or an endless wait, that no other cause explains.',
  fix: 'Read the whole log and `kubectl describe pod`. For saved text, give whyz both together.',
  fromOutcome(attempt): Diagnosis | null {
    if (attempt.crashed) return fromCrash(attempt);
    if (attempt.run?.withoutStatus) return fromLogAlone(attempt);
    const found = obstaclesOf(attempt)
      .slice(0, 3)
      .map((obstacle) => obstacle.evidence);
    if (!found[0]) return null;
    return {
      summary: `No process has started. ${found[0].text}`,
      subject: null,
      confidence: 'likely',
      evidence: found,
      nextSteps: [describe(attempt, 'See what Kubernetes says about it:')],
    };
  },
};
