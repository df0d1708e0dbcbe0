import type { ClusterState, ControllerState, PodReport } from '../model/state';
import type { ContainerHistory } from './assess';
import type { Judged } from './judge';
import type { LiveContainer } from './live-containers';

/** All that a controller's views are drawn from. */
export interface Assessment {
  cluster: ClusterState;
  controller: ControllerState;
  histories: ContainerHistory[];
  liveContainers: LiveContainer[];
  /** The uids of the pods that were examined; null for all. */
  sample: Set<string> | null;
  /** The live pods outside the sample, of which only the status counts. */
  unexamined: PodReport[];
  now: number;
}

/** Oldest first. */
export function allAttempts({ histories }: Assessment): Judged[] {
  const startOf = ({ attempt }: Judged): number => attempt.startedAt ?? Number.MAX_SAFE_INTEGER;
  return histories
    .flatMap((containerHistory) => containerHistory.attempts)
    .sort((a, b) => startOf(a) - startOf(b));
}
