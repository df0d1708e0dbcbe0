import type { ClusterState, ControllerState, PodState, Run } from './state';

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

/** Drops the oldest past runs, but not the first crash: it often says more than its repeats. */
export function forgetOldRuns(controller: ControllerState): void {
  const past = [...controller.pods.values()]
    .flatMap((pod) =>
      [...pod.runs.values()].filter((run) => !isInStatus(pod, run)).map((run) => ({ pod, run })),
    )
    .sort((a, b) => (a.run.startedAt ?? 0) - (b.run.startedAt ?? 0));
  const firstCrash = past.find(({ run }) => run.end !== null && run.end.exitCode !== 0);
  const surplus = past
    .filter((entry) => entry !== firstCrash)
    .slice(0, Math.max(0, past.length - pastRunsKept));
  for (const { pod, run } of surplus) pod.runs.delete(run.id);

  for (const [uid, pod] of controller.pods) {
    if (pod.goneAt === null || pod.runs.size > 0) continue;
    controller.pods.delete(uid);
    controller.events.delete(uid);
  }
}

/** Nodes come and go with an autoscaler. Looking only now and then keeps this cheap. */
export function forgetUnusedNodes({ nodes, controllers }: ClusterState): void {
  if (nodes.size % 256 !== 0) return;
  const pods = [...controllers.values()].flatMap((controller) => [...controller.pods.values()]);
  const used = new Set(pods.map((pod) => pod.fact.node));
  for (const name of nodes.keys()) if (!used.has(name)) nodes.delete(name);
}
