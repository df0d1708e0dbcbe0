import type { WorkloadFact } from '../observations/facts';
import { controllerKey } from '../observations/key';
import type { ObservationOf } from '../observations/observation';
import { forgetPast } from './retention';
import {
  emptyCluster,
  emptyController,
  workloadEvents,
  type ClusterState,
  type ControllerState,
} from './state';

const goneKept = 50;

export function foldWorkload(cluster: ClusterState, workload: WorkloadFact, at: number): void {
  const key = controllerKey(workload);
  const present = cluster.controllers.get(key);
  if (present?.workload.uid === workload.uid) {
    present.workload = workload;
    present.version++;
    return;
  }
  const earlier = present ?? cluster.gone.get(key);
  const controller = emptyController(key, workload);
  if (earlier) inheritRuns(controller, earlier, earlier.gone?.at ?? at);
  place(cluster, controller);
}

export function foldWorkloadGone(
  cluster: ClusterState,
  { controller: key, at, unwatched = false }: ObservationOf<'workload-gone'>,
): void {
  const controller = cluster.controllers.get(key);
  if (!controller) return;
  const { name, isSnapshot, observedSince, outage, pastOutages, hasSeenSkew, blindSpots } = cluster;
  const then: ClusterState = {
    ...emptyCluster(),
    ...{ name, isSnapshot, observedSince, outage, hasSeenSkew },
    pastOutages: [...pastOutages],
    blindSpots: new Map(blindSpots),
  };
  copyNodes(then, controller, cluster);
  place(cluster, { ...controller, gone: { at, unwatched, cluster: then } });
}

/** Puts in a controller that was folded in another model, in place of any of its name. */
export function adoptController(
  cluster: ClusterState,
  controller: ControllerState,
  from: ClusterState,
): void {
  if (!controller.gone) copyNodes(cluster, controller, from);
  place(cluster, controller);
}

function place({ controllers, gone }: ClusterState, controller: ControllerState): void {
  const { key } = controller;
  gone.delete(key);
  if (controller.gone) controllers.delete(key);
  (controller.gone ? gone : controllers).set(key, controller);
  const [oldest] = gone.keys();
  if (gone.size > goneKept && oldest !== undefined) gone.delete(oldest);
}

function copyNodes(into: ClusterState, { pods }: ControllerState, from: ClusterState): void {
  for (const { fact } of pods.values()) {
    const node = from.nodes.get(fact.node ?? '');
    if (!node || into.nodes.has(node.fact.name)) continue;
    into.nodes.set(node.fact.name, node);
    if (node.fact.clockOffsetMs) into.hasSeenSkew = true;
  }
}

/** The runs come along with their evidence. Revisions, leases and the like were the earlier workload's own. */
function inheritRuns(controller: ControllerState, earlier: ControllerState, goneAt: number): void {
  const { pods, examined, withPast, events, answers } = earlier;
  Object.assign(controller, { pods, examined, withPast, events });
  events.delete(workloadEvents);
  // Ended runs are judged anew when this number changes.
  controller.answers.version = answers.version + 1;
  for (const pod of pods.values()) {
    pod.goneAt ??= goneAt;
    pod.ofEarlierLife = true;
  }
  for (const uid of [...pods.keys()]) forgetPast(controller, uid);
}
