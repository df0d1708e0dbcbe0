import type { Attempt } from '../attempt/attempt';
import type { AttemptFacts } from '../attempt/facts';
import { interpret, type AttemptContext } from '../attempt/interpret';
import { diagnose, warn } from '../rules/diagnose';
import type { CauseId, Finding, WarningId } from '../view/finding';
import { judgeWork } from '../rules/work/judge-work';
import type { Work } from '../rules/work/work';

/** An attempt with what the rules say of it. */
export interface Judged {
  attempt: Attempt;
  cause: Finding<CauseId> | null;
  warnings: Finding<WarningId>[];
  work: Work;
  /** It crashed, and whyz has enough of its evidence to count it. */
  examined: boolean;
}

export type Judge = (facts: AttemptFacts, context: AttemptContext, now: number) => Judged;

/** How long to wait for a crashed run's log before judging it by its status alone. */
const logPatienceMs = 10_000;

export function isLogRead({ run }: AttemptFacts): boolean {
  return run !== null && (run.logReadAt ?? -1) >= (run.endSeenAt ?? 0);
}

export function isLogOnItsWay(facts: AttemptFacts, now: number): boolean {
  const { run } = facts;
  return (
    !isLogRead(facts) && run?.signals.log?.available !== false && now - (run?.endSeenAt ?? 0) < logPatienceMs
  );
}

/** Its last phase is no success merely because it was reached. */
function withFailedWork(attempt: Attempt): Attempt {
  const { phases } = attempt;
  return {
    ...attempt,
    phases: phases.map((phase) => (phase === phases.at(-1) ? { ...phase, outcome: 'failed' } : phase)),
  };
}

export function judge(facts: AttemptFacts, context: AttemptContext, now: number): Judged {
  const attempt = interpret(facts, context);
  const { crashed } = attempt;
  const work = judgeWork(attempt);
  const cause = diagnose(attempt, work);
  if (crashed && isLogOnItsWay(facts, now) && !facts.isSnapshot && cause?.id === 'unknown')
    return { attempt, cause: null, warnings: [], work, examined: false };
  return {
    attempt: work.state === 'failing' ? withFailedWork(attempt) : attempt,
    cause,
    warnings: warn(attempt, work),
    work,
    examined: crashed && (isLogRead(facts) || cause?.id !== 'unknown'),
  };
}
