import { isInherited } from '../rollout/outages';
import type { AttemptSummary } from '../view/detail';
import type { Finding } from '../view/finding';
import type { NewPod, Subject } from './input';

/** The parts of the new revision that are out. */
export interface Degradations {
  /** This revision brought them, or whyz cannot tell. */
  brought: Finding[];
  /** They are no work of this rollout. */
  inherited: Finding[];
}

/** The present attempt of every container of the new pods. */
export function presentAttempts({ detail }: Subject, pods: NewPod[]): AttemptSummary[] {
  const names = new Set(pods.map(({ name }) => name));
  return detail.attempts.filter(({ pod, endedAt }) => endedAt === null && names.has(pod));
}

export function degradationsOf(subject: Subject, pods: NewPod[]): Degradations {
  const { attempts, rollout } = subject.detail;
  const earlier = attempts.filter(({ revision }) => rollout && revision !== rollout.revision);
  // A part that an older revision lacked may have been back since.
  const previous = earlier.findLast(({ startedAt }) => startedAt !== null)?.revision;
  const before = earlier.flatMap((attempt) => (attempt.revision === previous ? attempt.outages : []));
  const found: Degradations = { brought: [], inherited: [] };
  for (const attempt of presentAttempts(subject, pods)) {
    for (const outage of attempt.outages) {
      const warnings = attempt.warnings.filter(({ id }) => id === 'degraded');
      const warning = warnings.find(({ subject }) => subject === outage.part) ?? warnings[0];
      if (warning) found[isInherited(outage, before) ? 'inherited' : 'brought'].push(warning);
    }
  }
  return found;
}

export function partsOf(findings: Finding[]): string[] {
  return [...new Set(findings.flatMap(({ subject }) => subject ?? []))];
}
