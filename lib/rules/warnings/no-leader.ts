import type { Attempt } from '../../attempt/attempt';
import { hasLapsed, holdsLease } from '../../attempt/election';
import type { LeaseFact } from '../../observations/facts';
import { formatDuration } from '../../text/format';
import { shellCommand } from '../../text/shell';
import { rollBack } from '../kit/commands';
import { evidence } from '../kit/evidence';
import type { ControllerWarning, WarningRule } from '../rule';
import { electionTraitsOf } from '../../attempt/frameworks';

/** A leader that says nothing about its sync gets the benefit of the doubt, unless it crashed at once. */
function reconciled({ election, sync, crashed, run, partlySynced }: Attempt): boolean {
  if (election?.role !== 'leader') return false;
  return (
    sync.state === 'synced' || partlySynced || (sync.state === 'unseen' && (!crashed || run?.readyAt != null))
  );
}

/** When somebody last reconciled; `exact` is false when that was before anything whyz has seen. */
function idleSince(
  attempts: Attempt[],
  lease: LeaseFact,
  now: number,
): { at: number; exact: boolean } | null {
  const leaders = attempts.filter(reconciled);
  if (hasLapsed(lease, now) && lease.renewedAt !== null && leaders.every(({ endedAt }) => endedAt === null)) {
    return { at: lease.renewedAt, exact: leaders.length > 0 };
  }
  if (leaders.some(({ endedAt }) => endedAt === null)) return null;
  if (lease.holder && !hasLapsed(lease, now) && !attempts.some(({ pod }) => pod && holdsLease(pod, lease)))
    return null;
  if (leaders.length > 0) return { at: Math.max(...leaders.map(({ until }) => until)), exact: true };
  // A first start that is merely slow has its own countdown.
  if (!attempts.some(({ crashed }) => crashed)) return null;
  const firstSeen = new Map(attempts.toReversed().map(({ pod, startedAt }) => [pod?.uid, startedAt ?? 0]));
  return { at: Math.max(...firstSeen.values()), exact: false };
}

export const noLeader: WarningRule = {
  id: 'no-leader',
  label: 'No working leader',
  meaning: 'No replica is reconciling.',
  signs:
    'No leader with workers for twice the lease’s duration. Holding the lease while syncing does not count as leading.',
  fix: 'See who holds the lease, and what keeps that pod from starting its workers.',
  forController({ attempts: judged, foremost, now }): ControllerWarning | null {
    const attempts = judged.map(({ attempt }) => attempt).filter(({ election }) => election !== null);
    const lease = attempts.findLast(({ election }) => election?.lease)?.election?.lease;
    if (!foremost || !lease?.durationMs) return null;
    if (
      attempts.some((attempt) => attempt.endedAt === null && electionTraitsOf(attempt).followers === 'serve')
    )
      return null;
    const since = idleSince(attempts, lease, now);
    if (!since || now - since.at < 2 * lease.durationMs) return null;

    const idleMs = now - since.at;
    const grain = idleMs < 120_000 ? 5000 : 60_000;
    const held = lease.holder !== null && !hasLapsed(lease, now);
    return {
      about: foremost,
      summary: `Nobody has been reconciling for ${since.exact ? '' : 'at least '}${formatDuration(Math.floor(idleMs / grain) * grain)}`,
      subject: lease.name,
      confidence: 'certain',
      evidence: [
        evidence(
          'lease',
          since.exact
            ? 'The last leader that had workers stopped'
            : 'No leader that whyz has seen got as far as starting its workers',
          since.at,
        ),
        held
          ? evidence(
              'lease',
              `${lease.name} is held by ${lease.holder}, which has no workers`,
              lease.acquiredAt,
            )
          : evidence('lease', `${lease.name} was renewed for the last time, and has lapsed`, lease.renewedAt),
      ],
      nextSteps: [
        rollBack(foremost, 'Whatever it manages is unattended. If this began with a rollout, go back:'),
        {
          text: 'See who holds the lease:',
          command: shellCommand('kubectl', '-n', lease.namespace, 'get', 'lease', lease.name),
        },
      ],
    };
  },
};
