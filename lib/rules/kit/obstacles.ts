import type { Attempt } from '../../attempt/attempt';
import type { SeenEvent } from '../../model/state';
import type { ConditionFact } from '../../observations/facts';
import type { Evidence } from '../../view/finding';
import { eventEvidence, evidence } from './evidence';

/** Something that Kubernetes says keeps a process from being started, and that still holds. */
export interface Obstacle {
  reason: string;
  message: string;
  evidence: Evidence;
}

const routineWaits = ['ContainerCreating', 'PodInitializing'];
const progress = ['Scheduled', 'Pulling', 'Pulled', 'Created', 'Started', 'SuccessfulCreate'];

/** Warnings about a pod often clear within seconds. */
const patienceMs = 15_000;
/** A controller's retries back off to about 17 minutes. */
const eventLifetimeMs = 1_200_000;

function fromStatus(reason: string, message: string | null, at: number | null): Obstacle {
  return {
    reason,
    message: message ?? '',
    evidence: evidence('status', message ? `${reason}: ${message}` : reason, at),
  };
}

function blockingConditions({ pod, workload, until }: Attempt): ConditionFact[] {
  const blocks = ({ type, status }: ConditionFact): boolean =>
    pod ? type === 'PodScheduled' && status === 'False' : type === 'ReplicaFailure' && status === 'True';
  const conditions = (pod ?? workload)?.conditions ?? [];
  return conditions.filter(
    (condition) => blocks(condition) && until - (condition.changedAt ?? 0) >= patienceMs,
  );
}

function standingWarnings({ events, pod, until }: Attempt): SeenEvent[] {
  const progressedAt = events.findLast((event) => progress.includes(event.reason))?.lastAt ?? 0;
  return events.filter(({ type, reason, firstAt, lastAt }) => {
    if (type !== 'Warning' || (reason === 'FailedScheduling' && pod?.node)) return false;
    const last = lastAt ?? until;
    return last >= progressedAt && until - last <= eventLifetimeMs && until - (firstAt ?? 0) >= patienceMs;
  });
}

/** For an attempt with no process: the container's status, then conditions, then events, latest first. */
export function obstaclesOf(attempt: Attempt): Obstacle[] {
  if (attempt.progress !== 'waiting') return [];
  const state = attempt.container?.state;
  const waits = state?.kind === 'waiting' && state.reason !== null && !routineWaits.includes(state.reason);
  return [
    ...(waits ? [fromStatus(state.reason ?? '', state.message, null)] : []),
    ...blockingConditions(attempt).map(({ type, reason, message, changedAt }) =>
      fromStatus(reason ?? type, message, changedAt),
    ),
    ...standingWarnings(attempt)
      .reverse()
      .map((event) => ({ reason: event.reason, message: event.message, evidence: eventEvidence(event) })),
  ];
}
