import { byAge } from './pod-order';
import { mostPodsExamined, sampleOf } from './sample';
import { emptyRun, type ClusterState, type ControllerState, type PodState, type Run } from './state';

/** For each controller, besides the runs that its pods' statuses still name. */
export const pastRunsKept = 40;

function isInStatus(pod: PodState, run: Run): boolean {
  return (
    pod.goneAt === null &&
    pod.fact.containers.some(
      ({ state, lastState }) =>
        lastState?.runId === run.id || (state.kind !== 'waiting' && state.runId === run.id),
    )
  );
}

const goodStartsKept = 10;

/** A standby's start is no measure of a leader's. */
function ledOrWorkedAlone({ log }: Run): boolean {
  const kinds = new Set(log.lines().map(({ milestone }) => milestone?.kind));
  return !kinds.has('election-started') || kinds.has('lease-acquired');
}

/** Drops the oldest, but not the first crash or each recent revision's last good start. */
function dropSurplus(past: { pod: PodState; run: Run }[]): void {
  const firstCrash = past.find(({ run }) => run.end !== null && run.end.exitCode !== 0);
  const goodStarts = past.filter(
    ({ run }) => run.readyAt !== null && (run.end?.exitCode ?? 0) === 0 && ledOrWorkedAlone(run),
  );
  const lastGood = [
    ...new Map(
      goodStarts.map((entry) => [`${entry.pod.fact.revision} ${entry.run.container}`, entry]),
    ).values(),
  ];
  const precious = new Set([firstCrash, ...lastGood.slice(-goodStartsKept)]);
  const surplus = past
    .filter((entry) => !precious.has(entry))
    .slice(0, Math.max(0, past.length - pastRunsKept));
  for (const { pod, run } of surplus) pod.runs.delete(run.id);
}

function pastRunsOf(pod: PodState): Run[] {
  return [...pod.runs.values()].filter((run) => !isInStatus(pod, run));
}

function forgetOldRuns(controller: ControllerState): void {
  const pods = [...controller.withPast].flatMap((uid) => controller.pods.get(uid) ?? []);
  const past = pods
    .flatMap((pod) => pastRunsOf(pod).map((run) => ({ pod, run })))
    .sort((a, b) => (a.run.startedAt ?? 0) - (b.run.startedAt ?? 0) || byAge(a.pod, b.pod));
  if (past.length > pastRunsKept) dropSurplus(past);

  // A pod that never ran is the only sign that its revision was tried.
  const neverRan = pods
    .filter(
      ({ goneAt, fact }) =>
        goneAt !== null &&
        fact.containers.every(({ state, lastState }) => state.kind === 'waiting' && !lastState),
    )
    .sort(byAge);
  const witnesses = [...new Map(neverRan.map((pod) => [pod.fact.revision, pod])).values()].slice(
    -goodStartsKept,
  );
  for (const pod of pods) {
    if (pastRunsOf(pod).length > 0) continue;
    if (pod.goneAt === null) controller.withPast.delete(pod.fact.uid);
    else if (!witnesses.includes(pod)) forgetPod(controller, pod.fact.uid);
  }
}

function forgetPod({ pods, events, examined, withPast }: ControllerState, uid: string): void {
  for (const kept of [pods, events, examined, withPast]) kept.delete(uid);
}

/** Called after each change of a pod, so it never passes over all the others. */
export function forgetPast(controller: ControllerState, uid: string): void {
  const pod = controller.pods.get(uid);
  if (!pod) return;
  const past = pastRunsOf(pod);
  if (past.length === 0 && pod.goneAt === null) return;
  if (controller.pods.size <= mostPodsExamined || controller.examined.has(uid)) {
    controller.withPast.add(uid);
    return forgetOldRuns(controller);
  }
  // Runs of which nothing was read would only push out those with evidence.
  for (const { id } of past) pod.runs.delete(id);
  if (pod.goneAt !== null) forgetPod(controller, uid);
}

function forgetEvidence(controller: ControllerState, pod: PodState): void {
  const { fact, runs } = pod;
  // Judgements are remembered by the fact, and hold the lines.
  pod.fact = { ...fact };
  for (const run of runs.values()) {
    const { id, container, restart, startedAt, end, endSeenAt, readyAt, backOffMs, logReadAt } = run;
    const status = { startedAt, end, endSeenAt, readyAt, backOffMs };
    runs.set(id, { ...emptyRun(id, container, restart), ...status, logHasGap: logReadAt !== null });
  }
  controller.events.delete(fact.uid);
  controller.examined.delete(fact.uid);
}

function hasEndedRun({ runs }: PodState): boolean {
  return [...runs.values()].some(({ end }) => end !== null && end.exitCode !== 0);
}

/** In a rolling update every pod passes through the sample, and their evidence must not add up. */
export function noteExamined(controller: ControllerState, uid: string): void {
  const { examined, pods } = controller;
  if (examined.has(uid) || examined.add(uid).size % mostPodsExamined !== 0) return;
  const sample = sampleOf(controller);
  const outside = [...examined]
    .flatMap((each) => (sample === null || sample.has(each) ? [] : (pods.get(each) ?? [])))
    .filter(({ goneAt }) => goneAt === null);
  // The log of an ended run is read only once, so those that have one go last, and the first of them never.
  const [, ...crashed] = outside.filter(hasEndedRun);
  const dropped = [...outside.filter((pod) => !hasEndedRun(pod)), ...crashed].slice(0, -mostPodsExamined);
  for (const pod of dropped) forgetEvidence(controller, pod);
}

/** Nodes come and go with an autoscaler. Looking only now and then keeps this cheap. */
export function forgetUnusedNodes({ nodes, controllers }: ClusterState): void {
  if (nodes.size % 256 !== 0) return;
  const pods = [...controllers.values()].flatMap((controller) => [...controller.pods.values()]);
  const used = new Set(pods.map((pod) => pod.fact.node));
  for (const name of nodes.keys()) if (!used.has(name)) nodes.delete(name);
}
