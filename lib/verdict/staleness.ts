import type { ClusterState, ControllerState } from '../model/state';
import type { LeaseFact } from '../observations/facts';

function staleSinceOf({ blindSpots }: ClusterState, resource: string, namespace: string): number {
  let since = Infinity;
  for (const spot of blindSpots.values()) {
    if (spot.resource === resource && (spot.namespace ?? namespace) === namespace)
      since = Math.min(since, spot.staleSince ?? Infinity);
  }
  return since;
}

/** Since when its pods have gone unwatched though the cluster answers. Null while they are watched. */
export function podsStaleSince(cluster: ClusterState, { workload }: ControllerState): number | null {
  const since = staleSinceOf(cluster, 'pods', workload.namespace);
  return since === Infinity ? null : since;
}

/** While nothing new can be known of a controller, the rules' clock stops too. */
export function knownUntil(cluster: ClusterState, controller: ControllerState, now: number): number {
  return Math.min(now, cluster.outage?.since ?? now, podsStaleSince(cluster, controller) ?? now);
}

/** Renewals of a lease that is not being watched go unseen, so nothing may say when it lapses. */
export function leasesOf(cluster: ClusterState, { leases }: ControllerState): LeaseFact[] {
  return [...leases.values()].map((lease) =>
    staleSinceOf(cluster, 'leases', lease.namespace) === Infinity ? lease : { ...lease, durationMs: null },
  );
}
