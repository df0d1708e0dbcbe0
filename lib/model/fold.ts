import type { EventFact, NodeFact } from '../observations/facts';
import type { Observation } from '../observations/observation';
import { foldAnswer } from './fold-answer';
import { foldLease } from './fold-lease';
import { foldPod, foldPodGone } from './fold-pod';
import { foldSignal } from './fold-signal';
import { foldWorkload, foldWorkloadGone } from './fold-workload';
import { forgetPast, forgetUnusedNodes, noteExamined } from './retention';
import { workloadEvents, type ClusterState, type ControllerState, type SeenEvent } from './state';

const limits = { eventsPerObject: 50, eventTimes: 40, outages: 50 };

/** Adds one observation to the model. The result depends on nothing but the observations. */
export function fold(cluster: ClusterState, observation: Observation): void {
  switch (observation.type) {
    case 'connected':
      cluster.name = observation.cluster;
      cluster.observedSince ??= observation.at;
      if (cluster.outage) cluster.pastOutages.push({ from: cluster.outage.since, to: observation.at });
      cluster.pastOutages = cluster.pastOutages.slice(-limits.outages);
      cluster.outage = null;
      return;
    case 'disconnected':
      cluster.name = observation.cluster;
      cluster.outage = {
        since: cluster.outage?.since ?? observation.since ?? observation.at,
        reason: observation.reason,
      };
      return;
    case 'surveyed':
      cluster.surveyed = true;
      cluster.workloadsSeen = observation.workloadsSeen;
      return;
    case 'snapshot':
      cluster.isSnapshot = true;
      return;
    case 'blind-spot':
      cluster.blindSpots.set(observation.spot.id, observation.spot);
      return;
    case 'blind-spot-cleared':
      cluster.blindSpots.delete(observation.id);
      return;
    case 'node':
      foldNode(cluster, observation.node);
      return;
    case 'workload':
      foldWorkload(cluster, observation.workload, observation.at);
      return;
    case 'workload-gone':
      foldWorkloadGone(cluster, observation);
      return;
    default: {
      const controller = cluster.controllers.get(observation.controller);
      if (controller) foldIntoController(controller, observation);
    }
  }
}

function foldNode(cluster: ClusterState, fact: NodeFact): void {
  const message = fact.ready?.status === 'False' ? (fact.ready.message ?? '') : '';
  const earlier = cluster.nodes.get(fact.name)?.networkNotReady ?? null;
  const stillApplies = fact.ready?.status === 'True' ? earlier : null;
  forgetUnusedNodes(cluster);
  // A node that has stopped reporting says nothing new of its clock.
  const { clockOffsetMs } =
    fact.ready?.status === 'Unknown' ? (cluster.nodes.get(fact.name)?.fact ?? fact) : fact;
  if (clockOffsetMs) cluster.hasSeenSkew = true;
  cluster.nodes.set(fact.name, {
    fact: clockOffsetMs ? { ...fact, clockOffsetMs } : fact,
    networkNotReady: /NetworkPluginNotReady|NetworkReady=false/.test(message) ? message : stillApplies,
  });
}

function foldIntoController(
  controller: ControllerState,
  observation: Exclude<Extract<Observation, { controller: string }>, { type: 'workload-gone' }>,
): void {
  controller.version++;
  switch (observation.type) {
    case 'pod':
      foldPod(controller, observation.pod, observation.at);
      forgetPast(controller, observation.pod.uid);
      return;
    case 'pod-gone':
      foldPodGone(controller, observation.podUid, observation.at);
      forgetPast(controller, observation.podUid);
      return;
    case 'event':
      foldEvent(controller, observation.event);
      return;
    case 'lease':
      foldLease(controller, observation.lease, observation.at);
      return;
    case 'revisions':
      controller.revisions = observation.revisions.toSorted((a, b) => b.number - a.number);
      return;
    case 'webhooks':
      controller.webhooks = observation.webhooks;
      return;
    case 'next-start':
      controller.nextStart = observation;
      return;
    case 'stacks':
    case 'object-count':
    case 'permission':
    case 'waiting-pods':
      foldAnswer(controller, observation);
      return;
    default: {
      const run = controller.pods.get(observation.run.podUid)?.runs.get(observation.run.id);
      if (!run) return;
      foldSignal(run, observation);
      noteExamined(controller, observation.run.podUid);
    }
  }
}

function foldEvent(controller: ControllerState, event: EventFact): void {
  const owner = event.about.kind === 'Pod' ? podUidOf(controller, event) : workloadEvents;
  if (owner === null) return;
  if (owner !== workloadEvents) noteExamined(controller, owner);
  const events = controller.events.get(owner) ?? new Map<string, SeenEvent>();
  controller.events.set(owner, events);

  const earlier = events.get(event.uid);
  if (earlier && earlier.count > event.count) return;
  const times = new Set([...(earlier?.times ?? []), event.firstAt, event.lastAt].filter((at) => at !== null));
  const message = event.message.replace(/^\(combined from similar events\): /, '');
  events.set(event.uid, {
    times: [...times].sort((a, b) => a - b).slice(-limits.eventTimes),
    ...event,
    message,
  });
  if (events.size <= limits.eventsPerObject) return;
  // By their own times, since a relist sends old events after new ones.
  const stalest = [...events.values()].reduce((a, b) => ((b.lastAt ?? 0) < (a.lastAt ?? 0) ? b : a));
  events.delete(stalest.uid);
}

/** A static pod's events carry the kubelet's uid for it, not the mirror pod's. */
function podUidOf(controller: ControllerState, event: EventFact): string | null {
  const { uid, name } = event.about;
  if (uid !== null && controller.pods.has(uid)) return uid;
  if (uid !== null && controller.workload.kind !== 'Pod') return null;
  return [...controller.pods.values()].findLast((pod) => pod.fact.name === name)?.fact.uid ?? null;
}
