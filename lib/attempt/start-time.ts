import type { Attempt } from './attempt';
import { isInCharge } from './election';
import { shareUsed } from './hang';

/** It got to work: it synced, or shows nothing of sync and was Ready. A standby has not been tried. */
export function startedWell({ crashed, run, sync, election }: Attempt): boolean {
  if (crashed || run?.readyAt == null || !isInCharge(election)) return false;
  return sync.state !== 'pending';
}

/** From process start to workers, less any wait for the lease; null unless its log shows both ends. */
function startTimeMs(attempt: Attempt): number | null {
  if (!startedWell(attempt) || attempt.sync.finishedAt === null || attempt.sync.inferredFrom) return null;
  // A sync that waited on an error measures the wait for its repair.
  if (attempt.sync.informers.some(({ failingSince }) => failingSince !== null)) return null;
  const own = attempt.phases.filter(({ id }) => id === 'process' || id === 'sync');
  return own.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? startedAt) - startedAt, 0);
}

export function deadlineShares({ deadlines, until }: Attempt): { label: string; share: number }[] {
  return deadlines
    .filter(({ stoppedAt }) => stoppedAt !== null)
    .map((deadline) => ({ label: deadline.label, share: shareUsed(deadline, until) }));
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (
    ((sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2
  );
}

/** The timed starts of each revision, in the order in which the revisions first started. */
export function startsByRevision(attempts: Attempt[]): Map<string, { attempt: Attempt; ms: number }[]> {
  const starts = new Map<string, { attempt: Attempt; ms: number }[]>();
  for (const attempt of attempts) {
    const [hash, ms] = [attempt.pod?.revision, startTimeMs(attempt)];
    if (hash && ms !== null) starts.set(hash, [...(starts.get(hash) ?? []), { attempt, ms }]);
  }
  return starts;
}
