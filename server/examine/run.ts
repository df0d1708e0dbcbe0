import type { WatchedPod } from '../../lib/kube/pod';
import type {
  ContainerFact,
  RunningState,
  RunRef,
  Settings,
  TerminatedState,
} from '../../lib/observations/facts';
import type { Attention } from '../../lib/observations/observation';
import type { Controller } from '../collect/controller';

/** One run of one container, as last seen. Its examiner keeps the fields current. */
export interface WatchedRun {
  readonly controller: Controller;
  readonly ref: RunRef;
  pod: WatchedPod;
  /** By whyz's clock. Null while the pod is as it was first seen. */
  podChangedAt: number | null;
  container: ContainerFact;
  state: RunningState | TerminatedState;
  attention: Attention;
  /** Its pod has left the sample. The place in its log is kept, in case it returns. */
  paused: boolean;
  loggedMetricsAddress: string | null;
  /** That of the framework which its log gives away. */
  defaultMetricsPort: number | null;
  loggedPprofAddress: string | null;
  /** Fires when the pod is gone. */
  readonly podSignal: AbortSignal;
}

/** The runs that a container's status names, the earlier first. */
export function runsOf({ state, lastState }: ContainerFact): WatchedRun['state'][] {
  const current = state.kind === 'waiting' ? null : state;
  const last = lastState?.runId === current?.runId ? null : lastState;
  return [last, current].filter((run) => run !== null);
}

export function queueGaugesOf({ pod, controller }: WatchedRun): Settings['queueGauges'] {
  return pod.fact.settings.queueGauges ?? controller.workload.fact.settings.queueGauges;
}
