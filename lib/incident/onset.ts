import type { Attempt } from '../attempt/attempt';
import type { Assessment } from '../verdict/assessment';
import { lifetimeOf, stableRunMs } from '../verdict/live-containers';
import type { IncidentRecord } from './record';
import type { Trouble } from './trouble';

/** A stretch in which whyz has seen a controller without a break. */
export interface Sight {
  since: number;
  wasHealthy: boolean;
}

/** A first look takes a few seconds, until the log and the endpoints have answered. */
export const firstLookMs = 10_000;

/** Creation times are whole seconds, and a step comes a little after. */
const justCreatedMs = 3000;

/** The first known crash of the unbroken series that leads to the attempt in trouble. */
function firstCrashOf({ histories }: Assessment, { judged, verdict }: Trouble): Attempt | null {
  if (!judged || verdict !== 'failing') return null;
  const attempts = histories.find((history) => history.attempts.includes(judged))?.attempts ?? [];
  let first = judged.attempt;
  for (const { attempt, cause } of attempts.slice(0, attempts.indexOf(judged)).reverse()) {
    const isAdjacent = attempt.run !== null && attempt.run.restart + 1 === first.run?.restart;
    if (!attempt.crashed || cause?.ignored || !isAdjacent || lifetimeOf(first) >= stableRunMs) break;
    first = attempt;
  }
  return first.crashed ? first : null;
}

/** When trouble that whyz sees now began, as far as that is known. */
export function onsetOf(
  assessment: Assessment,
  trouble: Trouble,
  sight: Sight,
  now: number,
): Pick<IncidentRecord, 'from' | 'beganUnobserved'> {
  const crash = firstCrashOf(assessment, trouble);
  const from = Math.min(now, crash?.endedAt ?? now);
  if (crash) {
    const mayHaveLooped =
      !sight.wasHealthy && (crash.run?.restart ?? 0) > 0 && lifetimeOf(crash) < stableRunMs;
    return { from, beganUnobserved: from <= sight.since || mayHaveLooped };
  }
  const { createdAt } = trouble.judged?.attempt.pod ?? assessment.controller.workload;
  const isOlder = (createdAt ?? 0) < sight.since - justCreatedMs;
  return { from, beganUnobserved: !sight.wasHealthy && isOlder && now - sight.since <= firstLookMs };
}
