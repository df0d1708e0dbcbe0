import type { Attempt } from '../attempt/attempt';
import { holderIsNodeOf, holderIsPod } from '../kube/ownership';
import type { LeaderChange } from '../model/state';
import type { Handover } from '../view/detail';

function heldBy(attempts: Attempt[], holder: string): Attempt[] {
  return attempts.filter(({ pod }) => pod && (holderIsPod(holder, pod) || holderIsNodeOf(holder, pod)));
}

function outcomeOf(leader: Attempt | undefined): Handover['outcome'] {
  if (!leader) return 'unseen';
  if (leader.sync.state === 'synced') return 'working';
  if (leader.crashed) return 'crashed';
  return leader.sync.state === 'pending' && leader.endedAt === null ? 'starting' : 'unseen';
}

export function handoverOf(change: LeaderChange, attempts: Attempt[]): Handover {
  const { from, to, lastRenewedAt, acquiredAt } = change;
  const candidates = heldBy(attempts, to);
  const leader = candidates.findLast(
    ({ election, startedAt }) => election !== null && (startedAt ?? 0) <= acquiredAt,
  );
  const finishedAt = leader?.sync.finishedAt ?? null;
  return {
    from: heldBy(attempts, from)[0]?.pod?.name ?? from,
    to: candidates[0]?.pod?.name ?? to,
    lastRenewedAt,
    acquiredAt,
    workersAt: finishedAt === null ? null : Math.max(finishedAt, acquiredAt),
    outcome: outcomeOf(leader),
  };
}
