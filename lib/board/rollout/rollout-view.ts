import type { NextStep } from '../../observations/observation';
import type { RevisionFact } from '../../observations/rollout';
import type { RolloutView } from '../../view/rollout';
import type { Assessment } from '../assessment';
import { changesBetween } from './changes';
import { progressOf, rolloutDeadline } from './progress';
import { lastGoodRevision, livePods, revisionView, wantedRevision } from './revisions';
import { wayBack } from './way-back';

function leaderOf({ standings }: Assessment): RolloutView['leader'] {
  const leader = standings
    .map(({ current }) => current.attempt)
    .find(({ election, endedAt }) => election?.role === 'leader' && endedAt === null);
  if (!leader?.pod) return null;
  return { pod: leader.pod.name, revision: leader.pod.revision, hasWorkers: leader.sync.state !== 'pending' };
}

function caveatsOf({ standings }: Assessment, wanted: string | null): string[] {
  const fresh = standings.map(({ current }) => current.attempt).filter(({ pod }) => pod?.revision === wanted);
  const isUntried =
    fresh.some(({ progress }) => progress === 'standby') &&
    !fresh.some(
      ({ sync, election }) =>
        sync.state === 'synced' || (election?.role === 'leader' && sync.state === 'unseen'),
    );
  return isUntried
    ? [
        'The new pods that are Ready are standbys. None has been seen to sync, so their readiness proves nothing about it.',
      ]
    : [];
}

/** Empty when there is nothing to go back to. */
export function wayBackOf(assessment: Assessment): NextStep[] {
  const target = assessment.controller.workload.rollout && lastGoodRevision(assessment).value;
  if (!target) return [];
  const wanted = wantedRevision(assessment)?.hash;
  const stuck = assessment.standings.flatMap(({ blamed }) =>
    blamed?.attempt.pod && blamed.attempt.pod.revision === wanted ? blamed.attempt.pod : [],
  );
  return wayBack(assessment.controller.workload, target, [...new Set(stuck)]);
}

export function rolloutOf(assessment: Assessment): RolloutView | null {
  const progress = progressOf(assessment);
  if (!progress) return null;
  const { workload, revisions } = assessment.controller;
  const lastGood = lastGoodRevision(assessment);
  const hashes = new Set([
    progress.revision,
    ...livePods(assessment).map(({ revision }) => revision),
    lastGood.value?.hash,
  ]);
  const factOf = (hash: string | null | undefined): RevisionFact | undefined =>
    revisions.find((revision) => revision.hash === hash);
  return {
    ...progress,
    revisions: [...hashes].flatMap((hash) => (hash ? revisionView(assessment, hash) : [])),
    lastGood,
    changes: changesBetween(factOf(lastGood.value?.hash), factOf(progress.revision)),
    deadline: rolloutDeadline(workload),
    leader: leaderOf(assessment),
    caveats: caveatsOf(assessment, progress.revision),
    wayBack: wayBackOf(assessment),
  };
}
