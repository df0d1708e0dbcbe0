import { timedOutAfterMs } from '../attempt/deadlines';
import { gatherContainer, gatherMissingPods } from '../attempt/gather';
import { byAge } from '../model/pod-order';
import {
  isLive,
  type ClusterState,
  type ControllerState,
  type PodReport,
  type PodState,
} from '../model/state';
import type { PodFact } from '../observations/facts';
import { judge as judgeAfresh, type Judge, type Judged } from './judge';
import { oldLeaderOf } from './old-leader';
import { knownUntil, leasesOf } from './staleness';

/** The attempts of one container of one pod, oldest first. */
export interface ContainerHistory {
  pod: PodState | null;
  attempts: Judged[];
  /** Its pod still counts towards the workload. */
  live: boolean;
  /** Its node has stopped reporting, so its status is only the last one heard. */
  lost: boolean;
}

/** Of pods in order of age, the newest if the kubelet refused or evicted it. An older one has been replaced, and is history. */
function lastRefused(pods: PodState[]): PodState | null {
  const newest = pods.findLast(({ fact, goneAt }) => goneAt === null && fact.deletingSince === null);
  return newest?.fact.phase === 'Failed' && newest.fact.reason !== null ? newest : null;
}

export function isLost({ fact, status }: PodReport, { nodes }: ClusterState): boolean {
  return status.nodeNotReady || nodes.get(fact.node ?? '')?.fact.ready?.status === 'Unknown';
}

/** Deleted pods whose name no present process can bear, so that a lease which names one has no live holder. */
function goneForGood(controller: ControllerState, pods: PodState[]): PodFact[] {
  const gone = pods.flatMap(({ fact, goneAt }) => (goneAt !== null && !fact.hostNetwork ? fact : []));
  if (gone.length === 0) return gone;
  const present = [...controller.pods.values()].filter(({ goneAt }) => goneAt === null);
  const names = new Set(present.map(({ fact }) => fact.name));
  return gone.filter(({ name }) => !names.has(name));
}

/** Runs the rules over every attempt of the deleted pods and of those in the sample. Null is all. */
export function assess(
  cluster: ClusterState,
  controller: ControllerState,
  sample: Set<string> | null,
  present: number,
  judge: Judge = judgeAfresh,
): ContainerHistory[] {
  const now = knownUntil(cluster, controller, present);
  const pods: PodState[] = [];
  let livePods = 0;
  for (const [uid, pod] of controller.pods) {
    if (isLive(pod)) livePods++;
    if (pod.goneAt !== null || (sample?.has(uid) ?? true)) pods.push(pod);
  }
  pods.sort(byAge);
  const leases = leasesOf(cluster, controller);
  const gonePods = leases.length > 0 ? goneForGood(controller, pods) : [];
  const context = { answers: controller.answers, leases, gonePods };
  const clock = { now, isSnapshot: cluster.isSnapshot };
  const isReady = (pod: PodState): boolean =>
    isLive(pod) && pod.fact.containers.every(({ role, ready }) => role === 'init' || ready);
  const readyRevisions = new Set(pods.filter(isReady).map(({ fact }) => fact.revision));
  const oldLeader = oldLeaderOf(controller, leases);
  const wanted = controller.revisions[0]?.hash;
  const timeouts = new Map<string | null, number>();

  const histories = pods.flatMap((pod) =>
    pod.fact.containers.map((container): ContainerHistory => {
      const attempts = gatherContainer(controller, pod, container, clock).map((facts) => {
        const judged = judge(
          facts,
          {
            node: cluster.nodes.get(pod.fact.node ?? '') ?? null,
            earlierTimeoutMs: timeouts.get(pod.fact.revision) ?? null,
            hasReadyTwin: readyRevisions.has(pod.fact.revision),
            oldLeader: pod.fact.revision === wanted && pod.fact.deletingSince === null ? oldLeader : null,
            ...context,
          },
          now,
        );
        const timeout = judged.attempt.probeKill ? null : timedOutAfterMs(judged.attempt.sync);
        if (timeout) timeouts.set(pod.fact.revision, timeout);
        return judged;
      });
      return { pod, attempts, live: isLive(pod), lost: isLost(pod, cluster) };
    }),
  );
  if (livePods < controller.workload.desired) {
    const missing = judge(
      gatherMissingPods(controller, clock),
      { ...context, node: null, earlierTimeoutMs: null, hasReadyTwin: false, oldLeader: null },
      now,
    );
    const refused = missing.cause ? null : lastRefused(pods);
    for (const containerHistory of histories)
      if (containerHistory.pod === refused && containerHistory.attempts.at(-1)?.cause)
        containerHistory.live = true;
    histories.push({ pod: null, attempts: [missing], live: true, lost: false });
  }
  return histories.filter((containerHistory) => containerHistory.attempts.length > 0);
}
