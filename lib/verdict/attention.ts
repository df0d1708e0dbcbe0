import type { Attention } from '../observations/observation';
import { isUnderWay, type LiveContainer } from './live-containers';

/** Trouble that follows a sound start mostly shows this soon. */
const youngMs = 60_000;

function attentionFor(liveContainer: LiveContainer): Attention {
  const { attempt, warnings, work } = liveContainer.current;
  if (liveContainer.blamed || isUnderWay(liveContainer)) return 'urgent';
  const hasBacklog = attempt.queues.value?.some((queue) => (queue.depth.value ?? 0) > 0) ?? false;
  const isBusy =
    attempt.run?.metrics.latest?.queues.some((queue) => (queue.longestRunningSeconds ?? 0) > 1) ?? false;
  const isYoung = attempt.endedAt === null && attempt.until - (attempt.startedAt ?? 0) < youngMs;
  // A loop that has counted only errors of late needs its log read, and a closer count.
  const results = [...(attempt.run?.metrics.results.values() ?? [])];
  const hasErrors = results.some(
    ({ failedSinceSuccess, failedBy }) => failedSinceSuccess > 0 && attempt.until - (failedBy ?? 0) < youngMs,
  );
  return warnings.some(({ happenedAt, ignored }) => happenedAt == null && !ignored) ||
    work.retrying ||
    hasErrors ||
    hasBacklog ||
    isBusy ||
    isYoung
    ? 'active'
    : 'steady';
}

/** The pods that deserve more than the steady pace, by uid. */
export function attentionByPod(liveContainers: LiveContainer[]): Map<string, Attention> {
  const byPod = new Map<string, Attention>();
  for (const liveContainer of liveContainers) {
    const uid = liveContainer.current.attempt.pod?.uid;
    const attention = attentionFor(liveContainer);
    if (uid && attention !== 'steady' && byPod.get(uid) !== 'urgent') byPod.set(uid, attention);
  }
  return byPod;
}
