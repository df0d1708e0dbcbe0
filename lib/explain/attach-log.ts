import { foldPod } from '../model/fold-pod';
import type { ControllerState, PodState, Run } from '../model/state';
import type { ContainerFact, PodFact } from '../observations/facts';
import { isUndated } from '../parse/undated';
import { hasEndedSince } from './saved-apart';
import type { SavedLog } from './saved';

interface Place {
  controller: ControllerState;
  run: Run;
}

function hasFailed({ state, lastState }: ContainerFact): boolean {
  return lastState !== null || (state.kind === 'terminated' && state.exitCode !== 0);
}

function runIn(pod: PodState, saved: SavedLog): Run | undefined {
  const { containers } = pod.fact;
  const container = saved.container
    ? containers.find(({ name }) => name === saved.container || name === '')
    : (containers.find(hasFailed) ?? containers.find(({ role }) => role === 'main'));
  if (!container) return undefined;
  const { state, lastState } = container;
  const lastLineAt = saved.log.lines().findLast(({ at }) => at !== null && !isUndated(at))?.at ?? null;
  const endedBefore =
    state.kind === 'running' && lastLineAt !== null && lastLineAt < (state.startedAt ?? 0) + 1000;
  // An undated log beside a run that has yet to end is taken for that of the crash before it.
  const isRetrying = state.kind === 'running' && lastLineAt === null && !container.ready;
  const isOfLast =
    lastState !== null && (saved.previous || state.kind === 'waiting' || endedBefore || isRetrying);
  const id = isOfLast ? lastState.runId : state.kind === 'waiting' ? null : state.runId;
  return id === null ? undefined : pod.runs.get(id);
}

/** The run that a described pod has for this log. A log with no name goes to a lone pod. */
function describedPlace(saved: SavedLog, controllers: ControllerState[], now: number): Place | null {
  const pods = controllers.flatMap((controller) =>
    [...controller.pods.values()].map((pod) => ({ controller, pod })),
  );
  const lone =
    pods.length === 1 && (saved.pod === null || pods[0]?.pod.fact.name === '') ? pods[0] : undefined;
  const match = pods.find(({ pod }) => pod.fact.name === saved.pod) ?? lone;
  const run = match && runIn(match.pod, saved);
  if (!run || run.logReadAt !== null) return null;
  run.untold = hasEndedSince(run, saved.log.lines(), now);
  return { controller: match.controller, run };
}

/** A pod of which nothing is known but one container's log. */
function barePlace(saved: SavedLog, controller: ControllerState, now: number): Place {
  const uid = `${controller.key}#${controller.pods.size}`;
  const startedAt = saved.log.lines().find(({ at }) => at !== null)?.at ?? null;
  const container: ContainerFact = {
    ...{ name: saved.container ?? '', role: 'main', image: '', args: [], ports: [], hostPaths: [] },
    ...{ probes: { startup: null, liveness: null, readiness: null }, memoryLimitBytes: null },
    ...{ ready: false, restartCount: 0, state: { kind: 'running', runId: uid, startedAt }, lastState: null },
  };
  const pod: PodFact = {
    ...{
      uid,
      namespace: saved.namespace ?? '',
      name: saved.pod ?? '',
      serviceAccount: '',
      hostNetwork: false,
    },
    ...{
      node: null,
      ip: null,
      revision: null,
      createdAt: null,
      deletingSince: null,
      reason: null,
      message: null,
    },
    ...{ phase: 'Running', conditions: [], containers: [container], settings: {}, settingErrors: [] },
  };
  foldPod(controller, pod, now);
  const run = controller.pods.get(uid)?.runs.get(uid);
  if (!run) throw new Error('A running container was folded into no run.');
  run.untold = true;
  return { controller, run };
}

export function attachLog(
  saved: SavedLog,
  described: ControllerState[],
  bare: () => ControllerState,
  now: number,
): Place {
  const place = describedPlace(saved, described, now) ?? barePlace(saved, bare(), now);
  Object.assign(place.run, {
    log: saved.log,
    logReadAt: now,
    signals: { log: { available: true, route: null } },
  });
  return place;
}

/** With FallbackToLogsOnError, a run's termination message is the end of its log. False if it is not used. */
export function attachMessage(run: Run, now: number): boolean {
  const { end } = run;
  if (!end?.message || run.logReadAt !== null || (end.reason ?? 'Error') !== 'Error') return false;
  for (const [index, text] of end.message.trimEnd().split('\n').entries())
    run.log.append({ number: index + 1, at: null, text });
  run.logReadAt = now;
  return true;
}
