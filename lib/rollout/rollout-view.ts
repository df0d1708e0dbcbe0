import type { NextStep } from '../observations/observation';
import type { RevisionFact } from '../observations/rollout';
import type { RolloutView } from '../view/rollout';
import type { Assessment } from '../verdict/assessment';
import { countPods } from '../verdict/pod-counts';
import { changesBetween, isOnlyRestarted } from './changes';
import { progressOf, rolloutDeadline } from './progress';
import { hasProvenItself, isDegradedAnyway } from './record';
import { lastGoodRevision, revisionView, wantedRevision } from './revisions';
import { replaceStuck, wayBack } from './way-back';

function leaderOf({ liveContainers }: Assessment): RolloutView['leader'] {
  const leader = liveContainers
    .map(({ current }) => current.attempt)
    .find(({ election, endedAt }) => election?.role === 'leader' && endedAt === null);
  if (!leader?.pod) return null;
  return {
    pod: leader.pod.name,
    revision: leader.pod.revision,
    hasWorkers: leader.sync.state !== 'pending' || leader.partlySynced,
  };
}

function caveatsOf({ liveContainers }: Assessment, wanted: string | null): string[] {
  const fresh = liveContainers
    .map(({ current }) => current.attempt)
    .filter(({ pod }) => pod?.revision === wanted);
  const isUntried =
    fresh.some(({ progress }) => progress === 'standby') &&
    !fresh.some(
      ({ sync, election }) =>
        sync.state === 'synced' || (election?.role === 'leader' && sync.state === 'unseen'),
    );
  if (!isUntried) return [];
  const hasLeader = fresh.some(({ election, endedAt }) => election?.role === 'leader' && endedAt === null);
  const opening = hasLeader ? 'No new pod' : 'The new pods that are Ready are standbys. None';
  return [`${opening} has been seen to sync, so their readiness proves nothing about it.`];
}

function changesSince(
  from: string | undefined,
  to: string | null,
  revisions: RevisionFact[],
): RolloutView['changes'] {
  const [before, after] = [from, to].map((wanted) => revisions.find(({ hash }) => hash === wanted));
  return changesBetween(before, after);
}

/** Empty when there is nothing to go back to, or going back would not help. */
export function wayBackOf(assessment: Assessment): NextStep[] {
  const { liveContainers, controller } = assessment;
  const { workload, revisions } = controller;
  const wanted = wantedRevision(assessment)?.hash;
  if (!workload.rollout || wanted === undefined) return [];

  const failing = [...new Set(liveContainers.flatMap(({ blamed }) => (blamed ? [blamed.attempt.pod] : [])))];
  const stuck = failing.filter((pod) => pod !== null);
  // What fails is already on its way out, as after an undo.
  if (failing.length > 0 && failing.every((pod) => pod && pod.revision !== wanted))
    return replaceStuck(workload, stuck);
  const isQuiet =
    failing.length === 0 &&
    liveContainers.every(({ current }) => current.warnings.every(({ ignored }) => ignored));
  if (isQuiet ? progressOf(assessment)?.state === 'complete' : hasProvenItself(assessment, wanted)) return [];

  const target = lastGoodRevision(assessment).value;
  if (!target || isDegradedAnyway(assessment, target.hash)) return [];
  if (isOnlyRestarted(changesSince(target.hash, wanted, revisions))) return [];
  const isPrevious = (revisions[1]?.hash ?? target.hash) === target.hash;
  return [...wayBack(workload, target, isPrevious), ...replaceStuck(workload, stuck)];
}

export function rolloutOf(assessment: Assessment): RolloutView | null {
  const progress = progressOf(assessment);
  if (!progress) return null;
  const { workload, revisions } = assessment.controller;
  const lastGood = lastGoodRevision(assessment);
  const hashes = new Set([
    progress.revision,
    ...countPods(assessment).byRevision.keys(),
    lastGood.value?.hash,
  ]);

  return {
    ...progress,
    revisions: [...hashes].flatMap((hash) => (hash ? revisionView(assessment, hash) : [])),
    lastGood,
    changes: changesSince(lastGood.value?.hash, progress.revision, revisions),
    deadline: rolloutDeadline(workload),
    leader: leaderOf(assessment),
    caveats: caveatsOf(assessment, progress.revision),
    wayBack: wayBackOf(assessment),
  };
}
