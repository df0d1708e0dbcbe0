import { holdsLease } from '../attempt/election';
import { isLive, type ControllerState } from '../model/state';
import type { LeaseFact, PodFact } from '../observations/facts';

/** The pod of an older revision that holds a lease, and that a rolling update has yet to take away. */
export function oldLeaderOf(controller: ControllerState, leases: LeaseFact[]): PodFact | null {
  const { rollout } = controller.workload;
  const wanted = controller.revisions[0]?.hash;
  // A pause or a partition keeps old pods on purpose.
  if (rollout?.strategy !== 'RollingUpdate' || rollout.paused || rollout.partition > 0) return null;
  if (wanted === undefined || leases.length === 0) return null;
  for (const pod of controller.pods.values()) {
    const { fact } = pod;
    const isKept = fact.revision !== wanted && isLive(pod) && fact.deletingSince === null;
    if (isKept && leases.some((lease) => holdsLease(fact, lease))) return fact;
  }
  return null;
}
