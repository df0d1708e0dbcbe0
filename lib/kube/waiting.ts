import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';
import type { WaitingPod } from '../observations/questions';
import { timeOf, type Raw } from './raw';

export interface Wait extends Omit<WaitingPod, 'warning'> {
  uid: string;
}

/** The pod's wait for its first container, if it needs the pod network and waited during the span. */
export function waitDuring(pod: Raw<V1Pod>, span: { from: number; to: number | null }): Wait | null {
  const { metadata = {}, spec, status = {} } = pod;
  if (spec?.hostNetwork) return null;
  const scheduled = status.conditions?.find(({ type }) => type === 'PodScheduled');
  const since = timeOf(scheduled?.lastTransitionTime) ?? timeOf(metadata.creationTimestamp);
  if (since === null || (span.to !== null && since > span.to)) return null;

  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
  // A later restart must not pass for the end of a long wait.
  if (containers.some(forgotFirstRun)) return null;
  const starts = containers
    .flatMap(({ state, lastState }) => [state?.running, state?.terminated, lastState?.terminated])
    .flatMap((run) => timeOf(run?.startedAt) ?? []);
  const until = starts.length > 0 ? Math.min(...starts) : null;
  const finished = status.phase === 'Failed' || status.phase === 'Succeeded';
  if (until === null ? finished : until <= span.from) return null;
  const { uid = '', namespace = '', name = '' } = metadata;
  return { uid, namespace, name, since, until };
}

function forgotFirstRun({ restartCount, state, lastState }: Raw<V1ContainerStatus>): boolean {
  if (restartCount === 1) return Boolean(state?.waiting) || !lastState?.terminated;
  return restartCount > 1;
}
