import type { ContainerFact, PodFact, RunningState, TerminatedState } from '../observations/facts';
import { parseGoDuration } from '../parse/duration';
import { statusOf } from './pod-status';
import { emptyRun, type ControllerState, type PodState, type Run } from './state';

export function foldPod(controller: ControllerState, reported: PodFact, at: number): void {
  const known = controller.pods.get(reported.uid);
  // The kubelet's final delete moves the deletion time up to the present.
  const asked = [known?.fact.deletingSince ?? null, reported.deletingSince].filter((time) => time !== null);
  const fact = asked.length > 0 ? { ...reported, deletingSince: Math.min(...asked) } : reported;
  const status = statusOf(fact);
  const pod = known ?? {
    fact,
    status,
    goneAt: null,
    seenOnlyLeaving: fact.deletingSince !== null,
    ofEarlierLife: false,
    runs: new Map<string, Run>(),
  };
  // It was only out of sight, or has outlived its workload.
  if (pod.ofEarlierLife) [pod.goneAt, pod.ofEarlierLife] = [null, false];
  pod.fact = fact;
  pod.status = status;
  controller.pods.set(fact.uid, pod);
  for (const container of fact.containers) foldContainer(pod, container, at);
}

export function foldPodGone(controller: ControllerState, podUid: string, at: number): void {
  const pod = controller.pods.get(podUid);
  if (pod) pod.goneAt ??= at;
}

function foldContainer(pod: PodState, container: ContainerFact, at: number): void {
  const { state, lastState, restartCount } = container;
  if (lastState) {
    // During back-off the count has not yet moved on from the run that ended.
    const isLatest = state.kind === 'waiting' || state.runId === lastState.runId;
    const run = foldRun(pod, container, lastState, isLatest ? restartCount : restartCount - 1, at);
    if (state.kind === 'waiting') run.backOffMs = backOffIn(state.message) ?? run.backOffMs;
  }
  if (state.kind === 'waiting') return;
  const run = foldRun(pod, container, state, restartCount, at);
  if (container.ready && state.kind === 'running') run.readyAt ??= readySince(pod.fact, run, at);
}

function foldRun(
  pod: PodState,
  container: ContainerFact,
  state: RunningState | TerminatedState,
  restart: number,
  at: number,
): Run {
  const run = pod.runs.get(state.runId) ?? emptyRun(state.runId, container.name, Math.max(0, restart));
  pod.runs.set(run.id, run);
  run.startedAt ??= state.startedAt;
  if (state.kind === 'terminated') {
    run.end = state;
    run.endSeenAt ??= at;
  }
  return run;
}

/** The pod's condition dates readiness; while another container holds the pod back, only our sighting does. */
function readySince(pod: PodFact, run: Run, at: number): number {
  const ready = pod.conditions.find((condition) => condition.type === 'Ready' && condition.status === 'True');
  return Math.max(ready?.changedAt ?? at, run.startedAt ?? 0);
}

function backOffIn(message: string | null): number | null {
  const duration = /^back-off (\S{1,20}) restarting/i.exec(message ?? '')?.[1];
  return duration ? parseGoDuration(duration) : null;
}
