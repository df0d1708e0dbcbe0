import { inferred, measured, unknown, type Based } from '../view/basis';
import type { RevisionView } from '../view/rollout';
import type { Assessment } from '../verdict/assessment';
import { countPods } from '../verdict/pod-counts';
import { recordOf } from './record';

/** Without the revision objects, the newest pod tells which is wanted, once any pod has been updated. */
export function wantedRevision(assessment: Assessment): { hash: string; number: number | null } | null {
  const { revisions, workload } = assessment.controller;
  const [newest] = revisions;
  const podCounts = countPods(assessment);
  // A Deployment that was edited while paused has no ReplicaSet for the edit yet.
  const isUnborn =
    workload.rollout?.paused && workload.updated === 0 && newest && podCounts.byRevision.has(newest.hash);
  if (isUnborn) return null;
  if (newest) return newest;
  const hash = podCounts.newest?.revision;
  return hash && (workload.updated > 0 || !workload.rollout) ? { hash, number: null } : null;
}

export function revisionView(assessment: Assessment, hash: string): RevisionView {
  const fact = assessment.controller.revisions.find((revision) => revision.hash === hash);
  const headcount = countPods(assessment).byRevision.get(hash);
  const failing = assessment.liveContainers.flatMap(({ blamed }) =>
    blamed?.attempt.pod?.revision === hash ? blamed.attempt.pod.uid : [],
  );
  const images = fact?.fields.filter(({ what }) => what === 'image').map(({ value }) => value);
  return {
    hash,
    number: fact?.number ?? null,
    createdAt: fact?.createdAt ?? null,
    wanted: hash === wantedRevision(assessment)?.hash,
    images: images ?? headcount?.first.containers.map(({ image }) => image) ?? [],
    pods: headcount?.pods ?? 0,
    ready: headcount?.containersReady ?? 0,
    failing: new Set(failing).size + (headcount?.failingUnexamined ?? 0),
  };
}

export function lastGoodRevision(assessment: Assessment): Based<RevisionView> {
  const wanted = wantedRevision(assessment)?.hash;
  const running = [...countPods(assessment).byRevision.keys()].filter((hash) => hash !== null);
  const earlier = [
    ...new Set([...assessment.controller.revisions.map(({ hash }) => hash), ...running]),
  ].filter((hash) => hash !== wanted);
  const candidates = earlier
    .map((hash) => ({ hash, record: recordOf(assessment, hash) }))
    .filter(({ record }) => record !== 'bad');
  const serving = candidates.filter(({ hash }) => revisionView(assessment, hash).ready > 0);
  const best = serving.find(({ record }) => record === 'good') ?? serving[0] ?? candidates[0];
  if (!best)
    return unknown(
      earlier.length > 0 ? 'Every earlier revision was seen to fail.' : 'No earlier revision is known.',
    );
  const view = revisionView(assessment, best.hash);
  if (best.record === 'degraded') return measured(view, 'whyz saw it work, with a part out');
  return best.record === 'good'
    ? measured(view, 'whyz saw it work')
    : inferred(view, 'it came before, but whyz did not see it work');
}
