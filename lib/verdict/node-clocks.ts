import { unskewed } from '../kube/clock';
import type { ClusterState, ControllerState, PodState, Run, SeenEvent } from '../model/state';
import type { ContainerState, PodFact } from '../observations/facts';

const kubeletConditions = ['PodReadyToStartContainers', 'Initialized', 'ContainersReady', 'Ready'];
/** Every other event about a pod is its kubelet's. */
const fromControlPlane = /^(?:Scheduled|FailedScheduling|Preempted|NodeNotReady|TaintManagerEviction)$/;

export function clockOffsetAt({ nodes }: ClusterState, { node }: PodFact): number {
  return nodes.get(node ?? '')?.fact.clockOffsetMs ?? 0;
}

function movedState<State extends ContainerState>(state: State, offsetMs: number): State {
  return {
    ...state,
    ...('startedAt' in state && { startedAt: unskewed(state.startedAt, offsetMs) }),
    ...('finishedAt' in state && { finishedAt: unskewed(state.finishedAt, offsetMs) }),
  };
}

function movedRun(run: Run, offsetMs: number): Run {
  return {
    ...run,
    startedAt: unskewed(run.startedAt, offsetMs),
    readyAt: unskewed(run.readyAt, offsetMs),
    end: run.end && movedState(run.end, offsetMs),
    log: run.log.unskewed(offsetMs),
  };
}

function movedPod(pod: PodState, offsetMs: number): PodState {
  const conditions = pod.fact.conditions.map((condition) =>
    kubeletConditions.includes(condition.type) && !fromControlPlane.test(condition.reason ?? '')
      ? { ...condition, changedAt: unskewed(condition.changedAt, offsetMs) }
      : condition,
  );
  const containers = pod.fact.containers.map((container) => ({
    ...container,
    state: movedState(container.state, offsetMs),
    lastState: container.lastState && movedState(container.lastState, offsetMs),
  }));
  const runs = new Map([...pod.runs].map(([id, run]) => [id, movedRun(run, offsetMs)]));
  return { ...pod, fact: { ...pod.fact, conditions, containers }, runs };
}

function movedEvent(event: SeenEvent, offsetMs: number): SeenEvent {
  if (fromControlPlane.test(event.reason)) return event;
  return {
    ...event,
    firstAt: unskewed(event.firstAt, offsetMs),
    lastAt: unskewed(event.lastAt, offsetMs),
    times: event.times.map((at) => at - offsetMs),
  };
}

/**
 * The controller with every time that a node stamped moved to the API server's clock. This is done on
 * reading, because a node's offset is learned after its pods. With no clock off, nothing is copied.
 */
export function onOneClock(cluster: ClusterState, controller: ControllerState): ControllerState {
  if (!cluster.hasSeenSkew) return controller;
  let moved = controller;
  for (const [uid, pod] of controller.pods) {
    const offsetMs = clockOffsetAt(cluster, pod.fact);
    if (offsetMs === 0) continue;
    if (moved === controller)
      moved = { ...controller, pods: new Map(controller.pods), events: new Map(controller.events) };
    moved.pods.set(uid, movedPod(pod, offsetMs));
    const events = [...(controller.events.get(uid) ?? [])];
    moved.events.set(uid, new Map(events.map(([id, event]) => [id, movedEvent(event, offsetMs)])));
  }
  return moved;
}

/** The nodes of its present pods whose clocks are off. */
export function skewedNodesOf(
  cluster: ClusterState,
  { pods }: ControllerState,
): { node: string; offsetMs: number }[] {
  if (!cluster.hasSeenSkew) return [];
  const offsets = new Map<string, number>();
  for (const { fact, goneAt } of pods.values()) {
    const offsetMs = clockOffsetAt(cluster, fact);
    if (offsetMs !== 0 && goneAt === null && fact.node !== null) offsets.set(fact.node, offsetMs);
  }
  return [...offsets].map(([node, offsetMs]) => ({ node, offsetMs }));
}
