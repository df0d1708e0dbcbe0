import type { Attempt, AttemptFacts } from '../attempt/attempt';
import { timedOutAfterMs } from '../attempt/deadlines';
import { gatherContainer, gatherMissingPods } from '../attempt/gather';
import { interpret, type AttemptContext } from '../attempt/interpret';
import type { ClusterState, ControllerState, PodState } from '../model/state';
import { diagnose, warn } from '../rules/diagnose';
import type { CauseId, Finding, WarningId } from '../view/finding';

/** An attempt with what the rules say of it. */
export interface Judged {
  attempt: Attempt;
  cause: Finding<CauseId> | null;
  warnings: Finding<WarningId>[];
  /** It crashed, and whyz has enough of its evidence to count it. */
  examined: boolean;
}

/** The attempts of one container of one pod, oldest first. */
export interface Lineage {
  pod: PodState | null;
  attempts: Judged[];
  /** Its pod still counts towards the workload. */
  live: boolean;
  /** Its node has stopped reporting, so its status is only the last one heard. */
  lost: boolean;
}

/** How long to wait for a crashed run's log before judging it by its status alone. */
const logPatienceMs = 10_000;

function judge(facts: AttemptFacts, context: AttemptContext, now: number): Judged {
  const attempt = interpret(facts, context);
  const { run, crashed } = attempt;
  const cause = diagnose(attempt);
  const logRead = run !== null && (run.logReadAt ?? -1) >= (run.endSeenAt ?? 0);
  const logOnItsWay =
    !logRead && run?.signals.log?.available !== false && now - (run?.endSeenAt ?? 0) < logPatienceMs;
  if (crashed && logOnItsWay && !facts.saved && cause?.id === 'unknown')
    return { attempt, cause: null, warnings: [], examined: false };
  return {
    attempt,
    cause,
    warnings: warn(attempt),
    examined: crashed && (logRead || cause?.id !== 'unknown'),
  };
}

function isLive({ fact, goneAt }: PodState): boolean {
  return (
    goneAt === null && fact.deletingSince === null && fact.phase !== 'Failed' && fact.phase !== 'Succeeded'
  );
}

/** The newest pod, if the kubelet refused or evicted it. An older one has been replaced, and is history. */
function lastRefused(pods: PodState[]): PodState | null {
  const newest = pods
    .filter(({ fact, goneAt }) => goneAt === null && fact.deletingSince === null)
    .sort((a, b) => (a.fact.createdAt ?? 0) - (b.fact.createdAt ?? 0))
    .at(-1);
  return newest?.fact.phase === 'Failed' && newest.fact.reason !== null ? newest : null;
}

function isLost({ fact }: PodState, { nodes }: ClusterState): boolean {
  return (
    nodes.get(fact.node ?? '')?.fact.ready?.status === 'Unknown' ||
    fact.conditions.some(({ reason }) => reason === 'NodeNotReady')
  );
}

/** Runs the rules over every attempt of a controller. */
export function assess(cluster: ClusterState, controller: ControllerState, now: number): Lineage[] {
  const pods = [...controller.pods.values()];
  const leases = [...controller.leases.values()];
  const gonePods = pods.filter((pod) => pod.goneAt !== null).map((pod) => pod.fact);
  const reborn = new Set(pods.filter((pod) => pod.goneAt === null).map((pod) => pod.fact.name));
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
      return { pod, attempts, live: isLive(pod), lost: isLost(pod, cluster) };
    }),
  );
  if (pods.filter(isLive).length < controller.workload.desired) {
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
