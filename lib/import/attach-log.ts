import type { ContainerFact, PodFact, RunningState, TerminatedState } from '../observations/facts';
import { isUndated } from '../parse/undated';
import { blankContainer, blankPod } from './kubectl/reading';
import type { SavedLog } from './saved';

export interface RunPlace {
  pod: PodFact;
  container: ContainerFact;
  state: RunningState | TerminatedState;
}

function hasFailed({ state, lastState }: ContainerFact): boolean {
  return lastState !== null || (state.kind === 'terminated' && state.exitCode !== 0);
}

/** The run that a described pod has for this log. `named` is the pod of its name; a log with none goes to a lone pod. */
export function describedRun(saved: SavedLog, pods: PodFact[], named: PodFact | undefined): RunPlace | null {
  const lone = pods.length === 1 && (saved.pod === null || pods[0]?.name === '') ? pods[0] : undefined;
  const pod = named ?? lone;
  const container = saved.container
    ? pod?.containers.find(({ name }) => name === saved.container || name === '')
    : (pod?.containers.find(hasFailed) ?? pod?.containers.find(({ role }) => role === 'main'));
  if (!pod || !container) return null;
  const { state, lastState } = container;
  const lastLineAt = saved.log.lines().findLast(({ at }) => at !== null && !isUndated(at))?.at ?? null;
  const endedBefore =
    state.kind === 'running' && lastLineAt !== null && lastLineAt < (state.startedAt ?? 0) + 1000;
  // An undated log beside a run that has yet to end is taken for that of the crash before it.
  const isRetrying = state.kind === 'running' && lastLineAt === null && !container.ready;
  if (lastState && (saved.previous || state.kind === 'waiting' || endedBefore || isRetrying))
    return { pod, container, state: lastState };
  return state.kind === 'waiting' ? null : { pod, container, state };
}

/** A pod of which nothing is known but one container's log. */
export function bareRun(saved: SavedLog, uid: string): RunPlace {
  const startedAt = saved.log.lines().find(({ at }) => at !== null)?.at ?? null;
  const state = { kind: 'running', runId: uid, startedAt } as const;
  const container = { ...blankContainer(saved.container ?? ''), state };
  const { pod } = blankPod(saved.pod ?? '', saved.namespace ?? '');
  return { pod: { ...pod, uid, phase: 'Running', containers: [container] }, container, state };
}

/** With FallbackToLogsOnError, a run's termination message is the end of its log. */
export function runsWithMessages(pod: PodFact): (RunPlace & { message: string })[] {
  return pod.containers.flatMap((container) =>
    [container.state, container.lastState].flatMap((state) =>
      state?.kind === 'terminated' && state.message && (state.reason ?? 'Error') === 'Error'
        ? { pod, container, state, message: state.message }
        : [],
    ),
  );
}
