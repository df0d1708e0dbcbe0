import type { WorkloadFact } from '../observations/facts';
import type { RolloutFact } from '../observations/rollout';
import { formatDuration, plural } from '../text/format';
import type { Deadline } from '../view/phases';
import type { RolloutSummary } from '../view/rollout';
import type { Assessment } from '../verdict/assessment';
import { countPods } from '../verdict/pod-counts';
import { hasProvenItself } from './record';
import { wantedRevision } from './revisions';
import { workloadKind } from '../kube/kinds/registry';

function isComplete(workload: WorkloadFact, rollout: RolloutFact): boolean {
  const isObserved = rollout.observedGeneration >= rollout.generation;
  return isObserved && (workloadKind(workload.kind)?.isComplete(workload, rollout) ?? false);
}

/** What holds the rollout back by its own settings, whether or not a pod fails. */
function ownBlockers(
  { desired, updated, conditions, progressDeadlineMs }: WorkloadFact,
  rollout: RolloutFact,
): string[] {
  const behind = desired - updated;
  const expired = conditions.some(({ reason }) => reason === 'ProgressDeadlineExceeded');
  const held = Math.min(behind, rollout.partition);
  return [
    rollout.paused && (behind > 0 || rollout.total > updated) && 'The rollout is paused.',
    rollout.strategy === 'OnDelete' &&
      behind > 0 &&
      `Its strategy is OnDelete: ${plural(behind, 'pod')} will be updated only when deleted.`,
    held > 0 && `Its partition of ${rollout.partition} keeps ${plural(held, 'pod')} on the old revision.`,
    expired &&
      `It made no progress for ${formatDuration(progressDeadlineMs ?? 0)}, and Kubernetes has marked it as failed.`,
  ].filter((blocker) => typeof blocker === 'string');
}

function podBlockers(assessment: Assessment, wanted: string | null): string[] {
  const { liveContainers } = assessment;
  const own =
    wanted !== null && hasProvenItself(assessment, wanted)
      ? 'It had been working, and now fails'
      : 'New pods fail';
  const causes = new Map<string, string>();
  for (const { blamed } of liveContainers) {
    if (!blamed?.cause) continue;
    const { pod } = blamed.attempt;
    const lead = !pod ? 'Its pods are not being created' : pod.revision === wanted ? own : 'Old pods fail';
    causes.set(`${lead} ${blamed.cause.id}`, `${lead}: ${blamed.cause.summary}`);
  }
  return [...causes.values()].slice(0, 3);
}

export function rolloutDeadline({ conditions, progressDeadlineMs, rollout }: WorkloadFact): Deadline | null {
  const progressing = conditions.find(({ type }) => type === 'Progressing');
  // Once the new pods were available, Kubernetes stops looking until the next rollout.
  const isRunning = progressing?.status === 'True' && progressing.reason !== 'NewReplicaSetAvailable';
  if (!isRunning || !progressDeadlineMs || rollout?.progressedAt == null || rollout.paused) return null;
  const startedAt = rollout.progressedAt;
  const from = 'progressDeadlineSeconds, since its last progress';
  return {
    id: 'rollout',
    label: 'Progress deadline',
    startedAt,
    dueAt: startedAt + progressDeadlineMs,
    stoppedAt: null,
    basis: 'measured',
    from,
  };
}

export function progressOf(assessment: Assessment): (RolloutSummary & { blockers: string[] }) | null {
  const { workload } = assessment.controller;
  if (!workload.rollout) return null;
  const wanted = wantedRevision(assessment);
  const podCounts = countPods(assessment);
  const fresh = wanted ? podCounts.byRevision.get(wanted.hash) : undefined;
  const left = wanted ? podCounts.pods - (fresh?.pods ?? 0) : 0;

  const complete = isComplete(workload, workload.rollout);
  const own = ownBlockers(workload, workload.rollout);
  const blockers = complete ? own : [...podBlockers(assessment, wanted?.hash ?? null), ...own];
  const name = wanted?.number == null ? 'The newest revision' : `Revision ${wanted.number}`;
  return {
    state: complete ? 'complete' : blockers.length > 0 ? 'blocked' : 'progressing',
    summary: `${name}: ${fresh?.ready ?? 0} of ${plural(workload.desired, 'pod')} Ready${left > 0 ? `; ${left} older left` : ''}`,
    revision: wanted?.hash ?? null,
    blockers,
  };
}
