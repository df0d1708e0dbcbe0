import { podOfAttempt } from '../attempt/gather';
import { byAge } from '../model/pod-order';
import { workloadEvents, type PodState } from '../model/state';
import { followCurrent, type ControllerDetail, type PodSummary } from '../view/detail';
import type { ControllerEntry } from '../view/entry';
import { adviceFor } from '../verdict/advice';
import { assess, type ContainerHistory } from '../verdict/assess';
import type { Judged } from '../verdict/judge';
import { allAttempts, type Assessment } from '../verdict/assessment';
import { attemptDetailOf, summaryOf } from './attempt-view';
import { groupsOf } from '../verdict/groups';
import { handoverOf } from '../verdict/handovers';
import { skewedNodesOf } from '../verdict/node-clocks';
import { rolloutOf } from '../rollout/rollout-view';
import { baselineFor, trendOf } from '../rollout/trend';
import { tellingOf } from '../verdict/live-containers';

function podSummaryOf(pod: PodState, histories: ContainerHistory[]): PodSummary {
  const { name, node, revision, containers, conditions } = pod.fact;
  const running = histories
    .flatMap((containerHistory) => containerHistory.attempts.at(-1)?.attempt ?? [])
    .filter(({ endedAt, isSidecar }) => endedAt === null && !isSidecar);
  const syncs = running
    .map(({ sync, partlySynced }) => (partlySynced ? 'synced' : sync.state))
    .filter((state) => state !== 'unseen');
  const role = running.find(({ election }) => election && election.role !== 'waiting')?.election?.role;
  return {
    name,
    node,
    revision,
    ready:
      pod.goneAt === null && conditions.some(({ type, status }) => type === 'Ready' && status === 'True'),
    restarts: containers.reduce((sum, container) => sum + container.restartCount, 0),
    role: role === 'waiting' ? null : (role ?? null),
    gone: pod.goneAt !== null,
    leaving: pod.fact.deletingSince !== null,
    synced: syncs.length === 0 ? null : syncs.every((state) => state === 'synced'),
  };
}

/** Someone may open a pod from outside the sample. */
function withPodOf(attemptId: string | null, assessment: Assessment): Assessment {
  const { cluster, controller, histories, unexamined, now } = assessment;
  const uid = attemptId && unexamined.length > 0 ? podOfAttempt(controller, attemptId) : null;
  if (!uid || histories.some(({ pod }) => pod?.fact.uid === uid)) return assessment;
  const opened = assess(cluster, controller, new Set([uid]), now).filter(({ pod }) => pod?.fact.uid === uid);
  return { ...assessment, histories: [...histories, ...opened] };
}

/** The attempt that matters most. */
export function foremostOf(assessment: Assessment, { cause, warnings }: ControllerEntry): Judged | undefined {
  const id = (cause ?? warnings[0])?.attempt;
  const found = assessment.histories
    .flatMap(({ attempts }) => attempts)
    .find(({ attempt }) => attempt.id === id);
  return found ?? assessment.liveContainers[0]?.current ?? allAttempts(assessment).at(-1);
}

export function detailOf(
  assessment: Assessment,
  entry: ControllerEntry,
  attemptId: string | null,
): ControllerDetail {
  const { cluster, controller, now } = assessment;
  const { gone } = controller;
  const widened = withPodOf(attemptId, assessment);
  const { histories } = widened;
  const all = allAttempts(widened);
  const byPod = new Map<PodState | null, ContainerHistory[]>();
  for (const containerHistory of histories)
    byPod.set(containerHistory.pod, [...(byPod.get(containerHistory.pod) ?? []), containerHistory]);
  const listed = assessment.sample === null ? controller.pods.values() : byPod.keys();
  const pods = [...listed].filter((pod) => pod !== null).sort(byAge);

  const [liveContainer] = assessment.liveContainers;
  const wanted = attemptId === followCurrent ? liveContainer?.current.attempt.id : attemptId;
  const focus = all.find(({ attempt }) => attempt.id === wanted) ?? foremostOf(widened, entry);
  const outages = [
    ...cluster.pastOutages,
    ...(cluster.outage ? [{ from: cluster.outage.since, to: now }] : []),
  ];
  const events = [...(controller.events.get(workloadEvents)?.values() ?? [])];
  const podErrors = pods.flatMap((pod) => (pod.goneAt === null ? pod.fact.settingErrors : []));
  const attempts = all.map(({ attempt }) => attempt);
  const sound = all.flatMap(({ attempt, cause }) => (cause ? [] : attempt));
  const rollout = rolloutOf(assessment);
  const skewedNodes = skewedNodesOf(cluster, controller);
  return {
    ...entry,
    ...(gone && (gone.unwatched ? { unwatchedSince: gone.at } : { deletedAt: gone.at })),
    ...(liveContainer && {
      currentAttempt: liveContainer.current.attempt.id,
      syncAttempt: tellingOf(liveContainer).id,
    }),
    rollout,
    trend: trendOf(sound, controller.revisions),
    groups: groupsOf(assessment),
    pickedBecause: controller.workload.pickedBecause,
    settingErrors: [...new Set([...controller.workload.settingErrors, ...podErrors])],
    advice: adviceFor(attempts),
    pods: pods.map((pod) => podSummaryOf(pod, byPod.get(pod) ?? [])),
    ...(skewedNodes.length > 0 && { skewedNodes }),
    leases: [...controller.leases.values()],
    // What happened to the lease while whyz was not looking would pass for time with no leader.
    handovers: controller.leaderChanges
      .filter(
        ({ lastRenewedAt, acquiredAt }) =>
          !outages.some(({ from, to }) => from < acquiredAt && to > lastRenewedAt),
      )
      .map((change) => handoverOf(change, attempts)),
    attempts: all.filter(({ attempt }) => attempt.pod !== null).map(summaryOf),
    focus: focus
      ? {
          ...attemptDetailOf(
            focus,
            events,
            outages,
            all.map(({ attempt }) => attempt),
          ),
          baseline: baselineFor(focus.attempt, sound, rollout?.lastGood.value ?? null),
        }
      : null,
  };
}
