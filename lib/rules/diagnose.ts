import type { Attempt } from '../attempt/attempt';
import { oneLine } from '../text/clean';
import { truncate } from '../text/format';
import type { CauseId, Finding, WarningId } from '../view/finding';
import { outcomeEvidence } from './kit/evidence';
import { causeRules, warningRules } from './registry';
import type { CauseRule, Diagnosis, History } from './rule';
import { suspectsOf } from './suspects';

const limits = { summary: 240, subject: 120, evidence: 6, suspects: 20 };

function toFinding<Id extends string>(id: Id, diagnosis: Diagnosis): Finding<Id> {
  const distinct = diagnosis.evidence.filter(
    (item, index, all) =>
      all.findIndex((other) => other.text === item.text && other.line === item.line) === index,
  );
  return {
    id,
    summary: truncate(oneLine(diagnosis.summary), limits.summary).replace(
      /^[a-z]+ /,
      (word) => word.charAt(0).toUpperCase() + word.slice(1),
    ),
    subject: diagnosis.subject === null ? null : truncate(oneLine(diagnosis.subject), limits.subject),
    confidence: diagnosis.confidence,
    evidence: distinct.slice(0, limits.evidence),
    nextSteps: diagnosis.nextSteps,
    ...(diagnosis.stack && { stack: diagnosis.stack }),
    ...(diagnosis.happenedAt != null && { happenedAt: diagnosis.happenedAt }),
  };
}

function firstAnswer(
  attempt: Attempt,
  ask: (rule: CauseRule) => Diagnosis | null | undefined,
): Finding<CauseId> | null {
  for (const rule of causeRules) {
    const diagnosis = ask(rule);
    if (diagnosis)
      return toFinding(rule.id, {
        ...diagnosis,
        evidence: [...diagnosis.evidence, ...outcomeEvidence(attempt)],
      });
  }
  return null;
}

/** The root cause of an attempt's failure, or null when nothing stands against it. */
export function diagnose(attempt: Attempt): Finding<CauseId> | null {
  if (attempt.progress === 'ended' && !attempt.crashed) return null;
  let cause = firstAnswer(attempt, (rule) => rule.fromStatus?.(attempt));
  for (const error of cause ? [] : suspectsOf(attempt).slice(0, limits.suspects)) {
    cause ??= firstAnswer(attempt, (rule) => rule.fromError?.(error, attempt));
  }
  return cause ?? firstAnswer(attempt, (rule) => rule.fromOutcome?.(attempt));
}

export function warn(attempt: Attempt): Finding<WarningId>[] {
  return warningRules.flatMap((rule) => {
    const diagnosis = rule.forAttempt?.(attempt);
    return diagnosis ? [toFinding(rule.id, diagnosis)] : [];
  });
}

export function warnOfHistory(
  history: History,
): { finding: Finding<WarningId>; about: Attempt; alike?: Attempt[] }[] {
  return warningRules.flatMap((rule) => {
    const warning = rule.forController?.(history);
    return warning
      ? [{ finding: toFinding(rule.id, warning), about: warning.about, alike: warning.alike }]
      : [];
  });
}
