import { isRollBack } from '../rules/kit/commands';
import { formatDuration } from '../text/format';
import type { AttemptSummary, ControllerDetail } from '../view/detail';
import { traitsOf, type CauseId, type Finding, type PlacedFinding } from '../view/finding';
import { newPodCount, type NewPod, type Subject } from './input';

export interface DeadEnd {
  reason: string;
  cause: PlacedFinding<CauseId> | null;
}

/** When the gate first saw each cause that the new revision has now. */
export type CausesSince = Partial<Record<CauseId, number>>;

/** How long a cause may last before it is taken to be for good. */
const usualPatienceMs = 90_000;

const unpullable = /InvalidImageName|invalid reference|must be lowercase|NeverPull|policy of Never/i;

/** The workload's own settings or status say that Kubernetes will go no further. */
export function haltOf(subject: Subject, pods: NewPod[]): string | null {
  const { workload, detail } = subject;
  const { rollout, conditions, desired, updated } = workload;
  if (!rollout || !detail.rollout) return null;
  if (detail.rollout.state === 'complete') {
    const isAllHeld = desired > 0 && updated === 0 && rollout.partition >= desired;
    return isAllHeld ? `Its partition of ${rollout.partition} lets no pod be updated.` : null;
  }
  if (rollout.paused && (updated < desired || rollout.total > updated)) return 'The rollout is paused.';
  if (conditions.some(({ reason }) => reason === 'ProgressDeadlineExceeded'))
    return 'The rollout has passed its progress deadline.';
  const live = detail.groups.reduce((sum, group) => sum + group.count, 0);
  return rollout.strategy === 'OnDelete' && updated < desired && live > newPodCount(subject, pods)
    ? 'Its strategy is OnDelete, so the old pods stay until someone deletes them.'
    : null;
}

function placed(attempt: AttemptSummary, { cause }: ControllerDetail): PlacedFinding<CauseId> | null {
  if (!attempt.cause) return null;
  if (cause?.attempt === attempt.id) return cause;
  // The rollout view knows the exact way back; a rule only guesses at it.
  const nextSteps = attempt.cause.nextSteps.filter((step) => !isRollBack(step));
  const place = { pod: attempt.pod, container: attempt.container, attempt: attempt.id };
  return { ...attempt.cause, nextSteps, ...place, attempts: 1, pods: 1 };
}

/** What keeps the new revision from working. An old pod's cause is what the rollout is there to fix. */
export function newCauses({ detail }: Subject, pods: NewPod[]): PlacedFinding<CauseId>[] {
  return [
    ...pods.flatMap(
      ({ state, attempt }) => (state === 'failing' && attempt && placed(attempt, detail)) || [],
    ),
    ...(detail.cause && !detail.cause.pod ? [detail.cause] : []),
  ];
}

function isOutside({ id }: Finding<CauseId>): boolean {
  return traitsOf({ id }).mayClearWithinMs !== undefined;
}

function judge(
  cause: PlacedFinding<CauseId>,
  runs: AttemptSummary[],
  since: number,
  now: number,
): string | null {
  if (cause.id === 'image-pull' && cause.evidence.some(({ text }) => unpullable.test(text)))
    return 'The new revision’s image can never be pulled.';
  const patienceMs = traitsOf(cause).mayClearWithinMs ?? usualPatienceMs;
  const lasted = `The new revision has failed in the same way for over ${formatDuration(patienceMs)}.`;
  const blamed = runs.find(({ id }) => id === cause.attempt);
  if (blamed?.state !== 'crashed') return now - since >= patienceMs ? lasted : null;

  // A later run is under way, and may be the one that works.
  if (runs.at(-1) !== blamed) return null;
  // Only a fresh try shows that the cause is still there: the back-off may outlast it.
  if (isOutside(cause)) return (blamed.endedAt ?? 0) - since >= patienceMs ? lasted : null;
  const before = runs.at(-2);
  // The kubelet keeps only the last run, so whyz may have just the count of those before.
  const isRepeat = before ? before.cause?.id === cause.id : blamed.restart >= 2;
  const isEnough = cause.id !== 'unknown' || blamed.restart >= 2;
  return isRepeat && isEnough ? 'The new revision keeps crashing.' : null;
}

/** Replicas take turns to lead, so a fault of the leader repeats across pods before it does in one. */
function leadersInTurn({ detail }: Subject): DeadEnd | null {
  const [first, second] = detail.handovers
    .filter(({ outcome }) => outcome !== 'starting')
    .slice(-2)
    .map(({ to, acquiredAt, outcome }) =>
      detail.attempts.findLast(
        ({ pod, revision, state, startedAt, endedAt }) =>
          outcome === 'crashed' &&
          state === 'crashed' &&
          pod === to &&
          revision === detail.rollout?.revision &&
          (startedAt ?? Infinity) <= acquiredAt &&
          (endedAt ?? 0) >= acquiredAt,
      ),
    );
  if (!second?.cause || first?.cause?.id !== second.cause.id) return null;
  if (isOutside(second.cause) || second.cause.id === 'unknown') return null;
  return { reason: 'Two leaders of the new revision have crashed in turn.', cause: placed(second, detail) };
}

/** A cause of the new revision that repeats, or that cannot clear by itself. */
export function lastingCause(
  subject: Subject,
  causes: PlacedFinding<CauseId>[],
  since: CausesSince,
  now: number,
): DeadEnd | null {
  const { attempts, rollout } = subject.detail;
  const runs = attempts.filter(
    ({ state, revision }) => state !== 'waiting' && (!rollout || revision === rollout.revision),
  );
  for (const cause of causes) {
    const own = runs.filter(({ pod, container }) => pod === cause.pod && container === cause.container);
    const reason = judge(cause, own, since[cause.id] ?? now, now);
    if (reason) return { reason, cause };
  }
  return causes.length > 0 ? leadersInTurn(subject) : null;
}
