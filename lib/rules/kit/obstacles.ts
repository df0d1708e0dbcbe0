import type { Attempt } from '../../attempt/attempt';
import type { SeenEvent } from '../../model/state';
import type { ConditionFact } from '../../observations/facts';
import type { CauseId, Evidence } from '../../view/finding';
import { eventEvidence, evidence } from './evidence';
import { causeOf } from './obstacle-cause';

/** Something that Kubernetes says keeps a process from being started, and that still holds. */
export interface Obstacle {
  reason: string;
  message: string;
  evidence: Evidence;
}

const routineWaits = ['ContainerCreating', 'PodInitializing'];
const steps = ['SuccessfulCreate', 'Scheduled', 'Pulling', 'Pulled', 'Created', 'Started'];

/** Each retry repeats the steps before the one that fails, so only a step past it shows progress. */
const firstStepPast: Partial<Record<CauseId, string>> = {
  'mount-failed': 'Pulling',
  'network-not-ready': 'Pulling',
  'image-pull': 'Pulled',
};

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

function blockingConditions({ pod, workload, until, isSnapshot }: Attempt): ConditionFact[] {
  const blocks = ({ type, status }: ConditionFact): boolean =>
    pod ? type === 'PodScheduled' && status === 'False' : type === 'ReplicaFailure' && status === 'True';
  const conditions = (pod ?? workload)?.conditions ?? [];
  return conditions.filter(
    (condition) => blocks(condition) && (isSnapshot || until - (condition.changedAt ?? 0) >= patienceMs),
  );
}

function isOvercome({ reason, message, lastAt }: SeenEvent, events: SeenEvent[]): boolean {
  const cause = causeOf(reason, message);
  const ofContainer = reason === 'Failed' && cause !== 'image-pull';
  const first = ofContainer ? 'Started' : (cause && firstStepPast[cause]) || 'SuccessfulCreate';
  const past = steps.slice(steps.indexOf(first));
  // The sandbox is made only once the volumes are there, and both only on a node.
  if (cause === 'mount-failed' || cause === 'unschedulable') past.push('FailedCreatePodSandBox');
  if (cause === 'unschedulable') past.push('FailedMount', 'Failed');
  return events.some((event) => past.includes(event.reason) && (event.lastAt ?? 0) > (lastAt ?? Infinity));
}

function unresolvedWarnings({ events, pod, until, isSnapshot }: Attempt): SeenEvent[] {
  return events.filter((event) => {
    const { type, reason, message, firstAt, lastAt } = event;
    const warns = type === 'Warning' || message.startsWith('Back-off pulling');
    if (!warns || (reason === 'FailedScheduling' && pod?.node) || isOvercome(event, events)) return false;
    return (
      isSnapshot || (until - (lastAt ?? until) <= eventLifetimeMs && until - (firstAt ?? 0) >= patienceMs)
    );
  });
}

function fromEvent(event: SeenEvent): Obstacle {
  return { reason: event.reason, message: event.message, evidence: eventEvidence(event) };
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
    ...unresolvedWarnings(attempt).reverse().map(fromEvent),
  ];
}

/** For a run that the runtime could not start: what it said. */
function refusalsOf({ run, events, container, isLatest }: Attempt): Obstacle[] {
  const end = run?.end;
  if (!end) return [];
  const refused = /^(?:StartError|ContainerCannotRun)$/.test(end.reason ?? '');
  const state = isLatest && container?.state.kind === 'waiting' ? container.state : null;
  const startedAt = events.findLast(({ reason }) => reason === 'Started')?.lastAt ?? 0;
  const failures = events.filter(
    ({ reason, lastAt }) =>
      (reason === 'FailedPostStartHook' && (lastAt ?? 0) >= (end.startedAt ?? 0)) ||
      (reason === 'Failed' && (refused || (end.exitCode < 0 && (lastAt ?? 0) > startedAt))),
  );
  return [
    ...(refused ? [fromStatus(end.reason ?? '', end.message, end.finishedAt)] : []),
    ...(state?.reason?.endsWith('Error') ? [fromStatus(state.reason, state.message, null)] : []),
    ...failures.reverse().map(fromEvent),
  ];
}

/** Every rule asks about the same attempt in turn. */
const classified = new WeakMap<Attempt, { obstacle: Obstacle; cause: CauseId | null }[]>();

function classify(attempt: Attempt): { obstacle: Obstacle; cause: CauseId | null }[] {
  const { pod, container, isLatest } = attempt;
  // While an init container has its turn, what holds the pod up is that container's affair.
  const awaitsInit =
    attempt.run === null &&
    container?.role === 'main' &&
    pod?.containers.some(({ role, state }) => role === 'init' && state.kind === 'running');
  const all = [
    ...(pod?.reason && isLatest ? [fromStatus(pod.reason, pod.message, null)] : []),
    ...(awaitsInit ? [] : obstaclesOf(attempt)),
    ...refusalsOf(attempt),
  ];
  return all.map((obstacle) => ({ obstacle, cause: causeOf(obstacle.reason, obstacle.message) }));
}

export interface Blocker {
  /** The one that says most. */
  main: Obstacle;
  all: Obstacle[];
  evidence: Evidence[];
}

/** The obstacles of one cause, if that is the cause which stands foremost. `vague` marks mere effects. */
export function blockerOf(attempt: Attempt, id: CauseId, vague: RegExp = /^$/): Blocker | null {
  const known = classified.get(attempt) ?? classify(attempt).filter(({ cause }) => cause !== null);
  classified.set(attempt, known);
  // A bare reason, as describe prints it, gives way to an event that has the message.
  const foremost =
    known.find(({ obstacle }) => obstacle.message || !/Error$|CannotRun$/.test(obstacle.reason)) ?? known[0];
  if (foremost?.cause !== id) return null;
  const all = known.filter(({ cause }) => cause === id).map(({ obstacle }) => obstacle);
  const main =
    all.find(({ message }) => message && !vague.test(message)) ??
    all.find(({ message }) => message) ??
    foremost.obstacle;
  return {
    main,
    all,
    evidence: [main, ...all.filter((other) => other !== main)].slice(0, 4).map((each) => each.evidence),
  };
}
