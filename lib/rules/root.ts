import type { Attempt } from '../attempt/attempt';
import type { KeptLine } from '../model/kept-log';
import type { CauseId, Finding } from '../view/finding';
import { toFinding } from './finding';
import { outcomeEvidence } from './kit/evidence';
import type { Statement } from './kit/statement';
import { causeRules } from './registry';
import type { CauseRule, Diagnosis, Fault } from './rule';

export function firstAnswer(
  attempt: Attempt,
  ask: (rule: CauseRule) => Diagnosis | null | undefined,
): Finding<CauseId> | null {
  for (const rule of causeRules) {
    const diagnosis = ask(rule);
    if (diagnosis)
      return toFinding(
        rule.id,
        { ...diagnosis, evidence: [...diagnosis.evidence, ...outcomeEvidence(attempt)] },
        attempt,
      );
  }
  return null;
}

export function outcomeOf(attempt: Attempt): Finding<CauseId> | null {
  return firstAnswer(attempt, (rule) => rule.fromOutcome?.(attempt));
}

export interface Root {
  finding: Finding<CauseId>;
  fault: Fault | null;
  stopsAll: boolean;
}

/** The cause that one error names. Given `only`, the rules see no other informer's failure. */
export function rootOf(error: Statement, attempt: Attempt, only?: KeptLine): Root | null {
  const informers = attempt.sync.informers.filter(({ failure }) => failure === only);
  const seen = only ? { ...attempt, sync: { ...attempt.sync, informers } } : attempt;
  const finding = firstAnswer(attempt, (rule) => rule.fromError?.(error, seen));
  const rule = causeRules.find(({ id }) => id === finding?.id);
  return (
    finding && { finding, fault: rule?.faultOf?.(error, attempt) ?? null, stopsAll: rule?.stopsAll ?? false }
  );
}
