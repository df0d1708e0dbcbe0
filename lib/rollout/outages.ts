import type { OutageSummary } from '../view/detail';
import type { Judged } from '../verdict/judge';
import { stableRunMs } from '../verdict/live-containers';

export function outagesOf({ attempt: { startedAt }, work, warnings }: Judged): OutageSummary[] {
  const parts = warnings.flatMap(({ id, subject, ignored }) =>
    id === 'degraded' && !ignored ? subject : [],
  );
  return work.outages.flatMap(({ part, reason, since }) =>
    parts.some((subject) => subject !== null && part.startsWith(subject.replace(/…$/, '')))
      ? { part, reason, isLate: since - (startedAt ?? since) >= stableRunMs }
      : [],
  );
}

/** The rollout did not bring it: it came much later, or the revision before had it for the same reason. */
export function isInherited({ part, reason, isLate }: OutageSummary, before: OutageSummary[]): boolean {
  return isLate || before.some((other) => other.part === part && other.reason === reason);
}
