import { timedOutAfterMs } from '../attempt/deadlines';
import { gatherContainer, gatherMissingPods } from '../attempt/gather';
import { isLive as isLiveFact } from '../model/pod-status';
import { byAge } from '../model/pod-order';
import type { ClusterState, ControllerState, PodState } from '../model/state';
import type { PodFact } from '../observations/facts';
import { judge as judgeAfresh, type Judge, type Judged } from './judge';
import { knownUntil, leasesOf } from './staleness';

/** The attempts of one container of one pod, oldest first. */
export interface Lineage {
  pod: PodState | null;
  attempts: Judged[];
  /** Its pod still counts towards the workload. */
  live: boolean;
  /** Its node has stopped reporting, so its status is only the last one heard. */
  lost: boolean;
}

function isLive({ fact, goneAt }: PodState): boolean {
  return goneAt === null && isLiveFact(fact);
}

/** The newest pod, if the kubelet refused or evicted it. An older one has been replaced, and is history. */
function lastRefused(pods: PodState[]): PodState | null {
  const newest = pods
    .filter(({ fact, goneAt }) => goneAt === null && fact.deletingSince === null)
    .sort((a, b) => (a.fact.createdAt ?? 0) - (b.fact.createdAt ?? 0))
    .at(-1);
  return newest?.fact.phase === 'Failed' && newest.fact.reason !== null ? newest : null;
}

export function isLost(fact: PodFact, { nodes }: ClusterState): boolean {
  return (
    nodes.get(fact.node ?? '')?.fact.ready?.status === 'Unknown' ||
    fact.conditions.some(({ reason }) => reason === 'NodeNotReady')
  );
}

/** Runs the rules over every attempt of the deleted pods and of those in the sample. Null is all. */
export function assess(
  cluster: ClusterState,
  controller: ControllerState,
  sample: Set<string> | null,
  present: number,
  judge: Judge = judgeAfresh,
): Lineage[] {
  const now = knownUntil(cluster, controller, present);
  const everyPod = [...controller.pods.values()];
  const pods = everyPod
    .filter(({ fact, goneAt }) => goneAt !== null || (sample?.has(fact.uid) ?? true))
    .sort(byAge);
  const leases = leasesOf(cluster, controller);
  const gonePods = pods.filter((pod) => pod.goneAt !== null).map((pod) => pod.fact);
  const goneNames = new Set(gonePods.map(({ name }) => name));
  const reborn = new Set(
    everyPod.filter((pod) => pod.goneAt === null && goneNames.has(pod.fact.name)).map((pod) => pod.fact.name),
  );
  const context = {
    answers: controller.answers,
    leases,
    gonePods: gonePods.filter((pod) => !reborn.has(pod.name) && !pod.hostNetwork),
  };
  const clock = { now, saved: cluster.saved };
  const timeouts = new Map<string | null, number>();

  const lineages = pods.flatMap((pod) =>
    pod.fact.containers.map((container): Lineage => {
      const attempts = gatherContainer(controller, pod, container, clock).map((facts) => {
        const judged = judge(
          facts,
          {
            ...context,
            node: cluster.nodes.get(pod.fact.node ?? '') ?? null,
            earlierTimeoutMs: timeouts.get(pod.fact.revision) ?? null,
          },
          now,
        );
        const timeout = judged.attempt.probeKill ? null : timedOutAfterMs(judged.attempt.sync);
        if (timeout) timeouts.set(pod.fact.revision, timeout);
        return judged;
      });
      return { pod, attempts, live: isLive(pod), lost: isLost(pod.fact, cluster) };
    }),
  );
  if (everyPod.filter(isLive).length < controller.workload.desired) {
    const missing = judge(
      gatherMissingPods(controller, clock),
      { ...context, node: null, earlierTimeoutMs: null },
      now,
    );
    const refused = missing.cause ? null : lastRefused(pods);
    for (const lineage of lineages)
      if (lineage.pod === refused && lineage.attempts.at(-1)?.cause) lineage.live = true;
    lineages.push({ pod: null, attempts: [missing], live: true, lost: false });
  }
  return lineages.filter((lineage) => lineage.attempts.length > 0);
}
