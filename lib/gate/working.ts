import { listOf } from '../text/format';
import { causeLabels } from '../view/finding';
import { presentAttempts } from './degraded';
import { leadershipOf } from './leadership';
import { isObserved, newPodCount, type NewPod, type GateInput, type Subject } from './input';
import { workloadKind } from '../kube/kinds/registry';

/** Why the new revision counts as working. */
export interface Proof {
  basis: 'workers' | 'readiness' | 'no-pods';
  leader: string | null;
}

/** The words hold no times, so that they change only when the state does. */
export type Readiness = { proof: Proof } | { waitingFor: string };

function troubleOf({ detail }: Subject, pods: NewPod[]): string | null {
  const failing = pods.find(({ state }) => state === 'failing')?.attempt?.cause;
  const cause = failing ?? (detail.cause?.pod ? null : detail.cause);
  if (!cause) return null;
  return `a failure to clear: ${causeLabels[cause.id]}${cause.subject ? ` (${cause.subject})` : ''}`;
}

function startOf(pods: NewPod[]): string | null {
  const names = (test: (pod: NewPod) => boolean): string => listOf(pods.filter(test).map(({ name }) => name));
  const isSyncing = ({ state, synced }: NewPod): boolean => state === 'starting' && synced === false;
  if (pods.some(isSyncing)) return `${names(isSyncing)} to sync and start workers`;
  if (pods.some(({ state }) => state === 'unknown'))
    return `the node of ${names(({ state }) => state === 'unknown')} to report`;
  const isUnsettled = ({ state }: NewPod): boolean => state !== 'healthy';
  return pods.some(isUnsettled) ? `${names(isUnsettled)} to finish starting` : null;
}

/** A complete rollout has pods of one revision, unless a partition or a DaemonSet's taints leave some behind. */
function hasStrayPods({ workload, detail }: Subject, pods: NewPod[]): boolean {
  if (workloadKind(workload.kind)?.leavesOldPods || workload.rollout?.partition !== 0) return false;
  const live = new Set(detail.groups.flatMap((group) => group.pods.map(({ name }) => name)));
  for (const { name } of pods) live.delete(name);
  return detail.pods.some(({ name, gone, leaving }) => !gone && !leaving && live.has(name));
}

/** Kubernetes never calls a rollout complete whose standbys are unready by design. */
function lacksOnlyStandbys({ workload: { desired, updated, rollout } }: Subject, pods: NewPod[]): boolean {
  const unready = pods.filter(({ ready }) => !ready);
  const isReplaced = updated >= desired && pods.length >= desired && (rollout?.total ?? 0) <= updated;
  return (
    isReplaced &&
    unready.length > 0 &&
    unready.length < pods.length &&
    unready.every(({ role, state }) => role === 'standby' && state === 'healthy')
  );
}

/** Whether the rollout is complete and the new revision works, at this moment. */
export function readinessOf(subject: Subject, pods: NewPod[], { now, podsHidden }: GateInput): Readiness {
  const { workload, detail } = subject;
  if (!isObserved(workload)) return { waitingFor: 'Kubernetes to see the change' };
  const trouble = troubleOf(subject, pods);
  if (trouble) return { waitingFor: trouble };

  const isComplete =
    workload.kind === 'Pod' || detail.rollout?.state === 'complete' || lacksOnlyStandbys(subject, pods);
  if (!isComplete) return { waitingFor: startOf(pods) ?? 'the rollout to complete' };
  if (workload.desired === 0) return { proof: { basis: 'no-pods', leader: null } };
  if (podsHidden) return { proof: { basis: 'readiness', leader: null } };
  // The workload and its pods come from separate watches, and either may be ahead.
  if (newPodCount(subject, pods) < Math.max(1, Math.min(workload.updated, workload.desired)))
    return { waitingFor: 'the new pods to be listed' };
  // The list of revisions may lag too, and then the old pods pass for the new ones.
  if (hasStrayPods(subject, pods)) return { waitingFor: 'the pods to be of one revision' };

  const start = startOf(pods);
  if (start) return { waitingFor: start };
  if (presentAttempts(subject, pods).some(({ retrying }) => retrying))
    return { waitingFor: 'work that has failed to succeed on a retry' };
  const leadership = leadershipOf(detail, pods, now);
  if ('waitingFor' in leadership) return leadership;
  const active = pods.filter(({ role }) => role !== 'standby');
  const isSeen = active.length > 0 && active.every(({ synced }) => synced === true);
  return { proof: { basis: isSeen ? 'workers' : 'readiness', leader: leadership.leader } };
}
