import {
  workloadEvents,
  type ControllerState,
  type PodState,
  type Run,
  type SeenEvent,
} from '../model/state';
import type { ContainerFact } from '../observations/facts';
import type { AttemptFacts } from './facts';
import { lastTimeIn, spanBesideLog } from './snapshot-span';

/** Events are rate-limited to one in five minutes, so one that old may still describe a run. */
export const eventReachMs = 300_000;

/** All kinds of event share that limit, so in a long loop a repeated kill may go unreported for far longer. */
const killingReachMs = 3_600_000;

/** What a runtime reports for a container that it lost track of, as after a reboot. */
const nodeRestarted = ['Unknown', 'ContainerStatusUnknown'];

export interface Clock {
  now: number;
  isSnapshot: boolean;
}

function eventsOf(controller: ControllerState, owner: string): SeenEvent[] {
  return [...(controller.events.get(owner)?.values() ?? [])].sort(
    (a, b) => (a.lastAt ?? 0) - (b.lastAt ?? 0),
  );
}

function eventsAround(
  events: SeenEvent[],
  container: string,
  run: Run | null,
  nextStart: number,
): SeenEvent[] {
  const from = run && run.restart > 0 ? (run.startedAt ?? 0) : 0;
  return events.filter((event) => {
    const reach = event.count === 1 ? 0 : event.reason === 'Killing' ? killingReachMs : eventReachMs;
    const overlaps = (event.firstAt ?? 0) < nextStart && (event.lastAt ?? Infinity) + reach >= from;
    return overlaps && (event.about.container ?? container) === container;
  });
}

function endOf(pod: PodState, run: Run, next: Run | undefined): number | null {
  if (!run.end) return next ? (next.startedAt ?? run.startedAt) : pod.goneAt;
  const finishedAt = run.end.finishedAt ?? run.endSeenAt ?? 0;
  // The status rounds down to whole seconds, which can be before the run's last line.
  const lastLineAt = run.log.lines().at(-1)?.at ?? 0;
  return lastLineAt > finishedAt && lastLineAt - finishedAt < 1000 ? lastLineAt : finishedAt;
}

function isCrash(pod: PodState, container: ContainerFact, run: Run): boolean {
  if (!run.end || nodeRestarted.includes(run.end.reason ?? '')) return false;
  const wasStopped = pod.fact.deletingSince !== null && run.restart === container.restartCount;
  if (run.end.exitCode === 0 && (container.role === 'init' || wasStopped)) return false;
  const askedToStopAt = pod.fact.deletingSince ?? Infinity;
  return (run.end.finishedAt ?? run.endSeenAt ?? 0) + 1000 <= askedToStopAt;
}

/** True when the container waits for something other than its next retry. */
function waitsAnew(pod: PodState, container: ContainerFact, runs: Run[]): boolean {
  const { state } = container;
  if (state.kind !== 'waiting' || pod.goneAt !== null) return false;
  const last = runs.at(-1);
  return (
    !last ||
    (last.end !== null && !isCrash(pod, container, last)) ||
    /Image|Config|^CreateContainerError$/.test(state.reason ?? '')
  );
}

/** The id of an attempt that has no process yet. */
export function waitId(podUid: string, container: string): string {
  return `${podUid}/${container}`;
}

/** The uid of the pod that an attempt belongs to. */
export function podOfAttempt({ pods }: ControllerState, attemptId: string): string | null {
  for (const [uid, { runs }] of pods)
    if (runs.has(attemptId) || attemptId.startsWith(waitId(uid, ''))) return uid;
  return null;
}

/** A container's runs, oldest first, and then its present wait if it has one. */
export function gatherContainer(
  controller: ControllerState,
  pod: PodState,
  container: ContainerFact,
  { now, isSnapshot }: Clock,
): AttemptFacts[] {
  const { workload } = controller;
  const events = eventsOf(controller, pod.fact.uid);
  const runs = [...pod.runs.values()].filter((run) => run.container === container.name);
  const waits = waitsAnew(pod, container, runs);
  const shared = {
    workload,
    pod: pod.fact,
    container,
    settings: { ...workload.settings, ...pod.fact.settings },
  };

  const attempts = runs.map((run, index): AttemptFacts => {
    const next = runs[index + 1];
    const lines = run.log.lines();
    const told = { startedAt: run.startedAt, endedAt: endOf(pod, run, next) };
    const { startedAt, endedAt } = isSnapshot ? spanBesideLog(lines, told) : told;
    return {
      id: run.id,
      run,
      lines,
      events: eventsAround(events, container.name, run, next?.startedAt ?? Infinity),
      startedAt,
      endedAt,
      // A clock that is ahead, by too little to be corrected or unknown to whyz, starts a run in the future.
      until: endedAt ?? (run.withoutStatus ? lastTimeIn(lines) : null) ?? Math.max(now, run.startedAt ?? now),
      isSnapshot,
      crashed: isCrash(pod, container, run),
      ready: endedAt === null && container.ready,
      isLatest: !next && !waits && pod.goneAt === null,
      // Last: V8 gives each object that starts with a spread and adds fields a shape of its own, which is slow.
      ...shared,
    };
  });
  if (!waits) return attempts;
  const id = waitId(pod.fact.uid, container.name);
  return [
    ...attempts,
    {
      ...noProcess(id, { now, isSnapshot }),
      ...shared,
      events: eventsAround(events, container.name, null, Infinity),
    },
  ];
}

/** The wait for pods that the workload should have and does not. */
export function gatherMissingPods(controller: ControllerState, clock: Clock): AttemptFacts {
  const { workload } = controller;
  const events = eventsOf(controller, workloadEvents);
  return { ...noProcess(workload.uid, clock), workload, settings: workload.settings, events };
}

function noProcess(id: string, { now, isSnapshot }: Clock): AttemptFacts {
  const nothing = { workload: null, pod: null, container: null, run: null, startedAt: null, endedAt: null };
  return {
    ...nothing,
    id,
    settings: {},
    lines: [],
    events: [],
    until: now,
    isSnapshot,
    crashed: false,
    ready: false,
    isLatest: true,
  };
}
