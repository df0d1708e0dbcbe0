import type { Attempt } from '../../attempt/attempt';
import { isGrave } from '../../attempt/statements';
import { describe, readLog } from '../kit/commands';
import { evidence, logEvidence } from '../kit/evidence';
import { obstaclesOf } from '../kit/obstacles';
import { gist } from '../kit/shorten';
import { statementOf } from '../kit/statement';
import type { CauseRule, Diagnosis } from '../rule';
import { lastWords } from '../suspects/last-words';
import { stuckOn } from '../suspects/stuck';

function fromCrash(attempt: Attempt): Diagnosis {
  const [words] = lastWords(attempt);
  const end = attempt.run?.end;
  const log = attempt.run?.signals.log;
  const said = words ? statementOf(words).text : end?.message;
  const detail = said
    ? `after: ${gist(said, 190)}`
    : log?.available === false
      ? 'and its log cannot be read'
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

/** With no status to say that anything is wrong, only an error that repeats to the end is a failure. */
function fromRepeats(attempt: Attempt): Diagnosis | null {
  const line = stuckOn(attempt).find(
    (error) => isGrave(error) && error.repeats >= 3 && !(error.reconcile && error.origin?.object),
  );
  if (!line || attempt.sync.state === 'synced') return null;
  return {
    summary: `It fails again and again with: ${gist(statementOf(line).text, 190)}`,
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
  signs: 'A crash, or an obstacle to starting, that no other cause explains.',
  fix: 'Read the whole log and `kubectl describe pod`. For saved text, give whyz both together.',
  fromOutcome(attempt): Diagnosis | null {
    if (attempt.crashed) return fromCrash(attempt);
    if (attempt.run?.withoutStatus) return fromRepeats(attempt);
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
