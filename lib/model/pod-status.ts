import type { ContainerFact, PodFact } from '../observations/facts';

interface Condition {
  state: 'failing' | 'starting' | 'healthy' | 'over';
  label: string;
  /** Its trouble, in a form that stays the same all round a crash loop. Empty when it has had none. */
  trouble: string;
}

/** What a pod's status alone says of it. */
export interface StatusOnly extends Condition {
  ready: boolean;
  containersReady: boolean;
  restarts: number;
  /** The control plane has marked it, because its node stopped reporting. */
  nodeNotReady: boolean;
}

const routineWaits = [null, 'ContainerCreating', 'PodInitializing'];

function lastFailureOf({ state, lastState, role }: ContainerFact): string | null {
  const end = state.kind === 'terminated' ? state : lastState;
  if (!end || (end.exitCode === 0 && role === 'init')) return null;
  return end.reason === 'OOMKilled' ? 'Killed for lack of memory' : `Exited with code ${end.exitCode}`;
}

function obstacleOf({ state }: ContainerFact): string | null {
  if (state.kind !== 'waiting' || routineWaits.includes(state.reason) || state.reason === 'CrashLoopBackOff')
    return null;
  return state.reason === 'ErrImagePull' ? 'ImagePullBackOff' : state.reason;
}

function first(
  containers: ContainerFact[],
  read: (container: ContainerFact) => string | null,
): string | null {
  return containers.map(read).find((text) => text !== null) ?? null;
}

function conditionOf(pod: PodFact, ready: boolean): Condition {
  const { containers, conditions, deletingSince, phase } = pod;
  if (deletingSince !== null || phase === 'Failed' || phase === 'Succeeded')
    return { state: 'over', label: pod.reason ?? 'Ending', trouble: '' };
  const unplaced = conditions.some(({ reason }) => reason === 'Unschedulable') ? 'Unschedulable' : null;
  const stopped = containers.filter(({ state }) => state.kind !== 'running');
  const failure = unplaced ?? first(containers, obstacleOf) ?? first(stopped, lastFailureOf);
  if (failure) return { state: 'failing', label: failure, trouble: failure };
  const earlier = first(containers, lastFailureOf);
  return ready
    ? { state: 'healthy', label: 'Ready', trouble: earlier ?? '' }
    : { state: 'starting', label: 'Not Ready', trouble: earlier ?? 'Not Ready' };
}

export function statusOf(pod: PodFact): StatusOnly {
  const { containers, conditions } = pod;
  const ready = conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
  const { state, label, trouble } = conditionOf(pod, ready);
  return {
    state,
    label,
    trouble,
    ready,
    containersReady: containers.every((container) => container.ready || container.role === 'init'),
    restarts: containers.reduce((sum, { restartCount }) => sum + restartCount, 0),
    nodeNotReady: conditions.some(({ reason }) => reason === 'NodeNotReady'),
  };
}
