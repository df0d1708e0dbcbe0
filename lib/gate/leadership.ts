import { hasLapsed } from '../attempt/election';
import { holderIsNode, holderIsPod } from '../kube/ownership';
import type { LeaseFact } from '../observations/facts';
import type { ControllerDetail, PodSummary } from '../view/detail';
import type { NewPod } from './input';

export type Leadership = { leader: string | null } | { waitingFor: string };

/** Start times are whole seconds, so a renewal just after one may still be the predecessor's. */
const roundingMs = 1000;

function holderAmong(pods: NewPod[], lease: LeaseFact, everyPod: PodSummary[]): NewPod | undefined {
  const holder = lease.holder ?? '';
  const isNamed = everyPod.some((pod) => holderIsPod(holder, pod));
  return pods.find((pod) => {
    if (pod.role === 'standby') return false;
    if (isNamed && !holderIsPod(holder, pod)) return false;
    if (pod.role === 'leader') return true;
    // A StatefulSet's pod inherits its name, and a node agent its node's, so the name alone proves nothing.
    const isRenewing = (lease.renewedAt ?? 0) > (pod.attempt?.startedAt ?? Infinity) + roundingMs;
    return isRenewing && (isNamed || holderIsNode(holder, pod.node));
  });
}

/** Whether the new pods hold what there is to hold. The leader is null where there is no election. */
export function leadershipOf(detail: ControllerDetail, pods: NewPod[], now: number): Leadership {
  // Where followers work too, another workload may hold a lease that they share.
  const hasFollowers = pods.some(({ role }) => role === 'follower');
  const isOwn = ({ holder }: LeaseFact): boolean => detail.pods.some((pod) => holderIsPod(holder ?? '', pod));
  const inForce = detail.leases.filter(
    (lease) => lease.holder && !hasLapsed(lease, now) && (!hasFollowers || isOwn(lease)),
  );
  const holders = inForce.map((lease) => holderAmong(pods, lease, detail.pods));
  const foreign = inForce.find((_, index) => !holders[index]);
  if (foreign) {
    return { waitingFor: `a new pod to take the lease ${foreign.name}, which ${foreign.holder} has` };
  }
  if (holders[0]) return { leader: holders[0].name };

  const [lease] = detail.leases;
  if (lease && !hasFollowers) {
    const hasLeftElection = pods.every(({ role, synced }) => role === null && synced === true);
    return hasLeftElection
      ? { leader: null }
      : { waitingFor: `a new pod to take the lease ${lease.name}, which nobody holds` };
  }
  // Leases may be hidden from whyz; then the pods' own word is all there is.
  const leader = pods.find(({ role }) => role === 'leader');
  if (leader) return { leader: leader.name };
  return pods.some(({ role }) => role === 'standby')
    ? { waitingFor: 'a new pod to lead: a Ready standby proves nothing' }
    : { leader: null };
}
