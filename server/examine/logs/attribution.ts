import type { V1Pod } from '@kubernetes/client-node';
import { containerFacts } from '../../../lib/kube/container';
import type { Raw } from '../../../lib/kube/raw';
import type { ContainerFact } from '../../../lib/observations/facts';
import type { ClusterClient } from '../../cluster/contracts';
import { pause } from '../../system/deadline';
import type { WatchedRun } from '../run';
import { resourcePath } from '../../watch/watch';

/** The kubelet serves logs by position, not by container ID. */
export type Slot = 'current' | 'previous';

/** Status times are cut to the second, and a runtime stamps lines a little before and after them. */
const EARLY_MS = 1000;
const LATE_MS = 2000;
/** After this long, a restart that could explain a line would be in the status that we have. */
const SETTLED_MS = 60_000;
/** The kubelet knows of a restart a moment before the API server does. */
const STATUS_LAG_MS = 500;

/** Null once the kubelet has let go of the run's log. */
export function slotOf({ state, lastState }: ContainerFact, runId: string): Slot | null {
  if (state.kind !== 'waiting' && state.runId === runId) return 'current';
  // During back-off both slots hold the last run, but only this one still does after the restart.
  return lastState?.runId === runId ? 'previous' : null;
}

/**
 * Whether an answer whose first line has this time is the run's log, and not that of a run that took its
 * slot meanwhile. One answer never mixes runs. Where the times leave room for doubt, a fresh status decides.
 */
export async function isLogOfRun(
  client: ClusterClient,
  run: WatchedRun,
  answer: { slot: Slot; firstLineAt: number },
  signal: AbortSignal,
): Promise<boolean> {
  const { slot, firstLineAt } = answer;
  if (!fitsRun(run.state, firstLineAt)) return false;
  // A node whose clock is behind makes a new line look old.
  const age = mayBeRestarting(run, slot) ? 0 : Date.now() - firstLineAt;
  const { kind, startedAt } = run.state;
  const bounded = kind === 'terminated' || (startedAt !== null && firstLineAt < startedAt + LATE_MS);
  if (bounded && age > SETTLED_MS) return true;

  if (age < STATUS_LAG_MS) await pause(Math.min(STATUS_LAG_MS, STATUS_LAG_MS - age), signal);
  const { namespace, name, uid } = run.pod.fact;
  // A list, since whyz needs that permission anyway.
  const { items } = await client.json<{ items: Raw<V1Pod>[] | null }>({
    path: resourcePath({ resource: 'pods', namespace }),
    query: { fieldSelector: `metadata.name=${name}` },
    signal,
  });
  const pod = items?.find(({ metadata }) => metadata?.uid === uid);
  const container = pod && containerFacts(pod).find((each) => each.name === run.container.name);
  if (!container) return false;
  const backingOff = container.state.kind === 'waiting' && container.lastState?.runId === run.ref.id;
  return (backingOff || slotOf(container, run.ref.id) === slot) && fitsRun(run.state, firstLineAt);
}

function mayBeRestarting({ state, container, podChangedAt }: WatchedRun, slot: Slot): boolean {
  if (podChangedAt !== null && Date.now() - podChangedAt < SETTLED_MS) return true;
  if (slot !== 'current' || state.kind !== 'terminated') return false;
  return container.role !== 'init' || state.exitCode !== 0;
}

function fitsRun(state: WatchedRun['state'], at: number): boolean {
  if (state.startedAt !== null && at < state.startedAt - EARLY_MS) return false;
  return state.kind === 'running' || state.finishedAt === null || at < state.finishedAt + LATE_MS;
}
