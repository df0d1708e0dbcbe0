import type { WatchedPod } from '../../lib/kube/pod';
import type { WorkloadSummary } from '../../lib/kube/workload';
import type { ControllerKey } from '../../lib/observations/key';

/** A workload that is being watched, until `signal` fires. */
export interface Controller {
  key: ControllerKey;
  workload: WorkloadSummary;
  pods: Map<string, WatchedPod>;
  signal: AbortSignal;
}
