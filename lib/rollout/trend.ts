import type { Attempt } from '../attempt/attempt';
import { deadlineShares, median, startedWell, startsByRevision } from '../attempt/start-time';
import type { RevisionFact } from '../observations/rollout';
import type { Baseline, RevisionView, TrendPoint } from '../view/rollout';

export function trendOf(attempts: Attempt[], revisions: RevisionFact[]): TrendPoint[] {
  return [...startsByRevision(attempts)].map(([hash, starts]) => {
    const shares = starts.flatMap(({ attempt }) => deadlineShares(attempt));
    return {
      hash,
      number: revisions.find((revision) => revision.hash === hash)?.number ?? null,
      starts: starts.length,
      startMs: median(starts.map(({ ms }) => ms)),
      deadlineShares: [...new Set(shares.map(({ label }) => label))].map((label) => ({
        label,
        share: median(shares.filter((each) => each.label === label).map(({ share }) => share)),
      })),
    };
  });
}

/** The same container's latest good start in the last good revision. */
export function baselineFor(
  attempt: Attempt,
  attempts: Attempt[],
  lastGood: RevisionView | null,
): Baseline | null {
  if (!lastGood || attempt.pod?.revision === lastGood.hash) return null;
  const good = attempts.findLast(
    (other) =>
      other.pod?.revision === lastGood.hash &&
      other.container?.name === attempt.container?.name &&
      startedWell(other),
  );
  const phases = good?.phases.flatMap(({ id, startedAt, endedAt }) =>
    endedAt === null || id === 'workers' || id === 'working' || (id === 'process' && endedAt === good.endedAt)
      ? []
      : { id, ms: endedAt - startedAt },
  );
  return phases?.length ? { hash: lastGood.hash, number: lastGood.number, phases } : null;
}
