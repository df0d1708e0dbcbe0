import type { ClusterState, ControllerState } from '../model/state';
import type { Judged, Lineage } from './assess';
import type { Standing } from './standing';

/** All that a controller's views are drawn from. */
export interface Assessment {
  cluster: ClusterState;
  controller: ControllerState;
  lineages: Lineage[];
  standings: Standing[];
  now: number;
}

/** Oldest first. */
export function allAttempts({ lineages }: Assessment): Judged[] {
  const startOf = ({ attempt }: Judged): number => attempt.startedAt ?? Number.MAX_SAFE_INTEGER;
  return lineages.flatMap((lineage) => lineage.attempts).sort((a, b) => startOf(a) - startOf(b));
}
