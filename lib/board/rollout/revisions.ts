import { startedWell } from '../../attempt/start-time';
import type { PodFact } from '../../observations/facts';
import { inferred, measured, unknown, type Based } from '../../view/basis';
import type { RevisionView } from '../../view/rollout';
import type { Assessment } from '../assessment';

export function livePods({ lineages }: Assessment): PodFact[] {
  return [...new Set(lineages.flatMap(({ pod, live }) => (live && pod ? pod.fact : [])))];
}

/** Without the revision objects, the newest pod tells which is wanted, once any pod has been updated. */
export function wantedRevision(assessment: Assessment): { hash: string; number: number | null } | null {
  const { revisions, workload } = assessment.controller;
  const [newest] = revisions;
  if (newest) return newest;
  const hash = livePods(assessment)
    .toSorted((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0))
    .at(-1)?.revision;
  return hash && (workload.updated > 0 || !workload.rollout) ? { hash, number: null } : null;
}

export function revisionView(assessment: Assessment, hash: string): RevisionView {
  const fact = assessment.controller.revisions.find((revision) => revision.hash === hash);
  const pods = livePods(assessment).filter(({ revision }) => revision === hash);
  const failing = assessment.standings.flatMap(({ blamed }) =>
    blamed?.attempt.pod?.revision === hash ? blamed.attempt.pod.uid : [],
  );
  const images = fact?.fields.filter(({ what }) => what === 'image').map(({ value }) => value);
  return {
    hash,
    number: fact?.number ?? null,
    createdAt: fact?.createdAt ?? null,
    wanted: hash === wantedRevision(assessment)?.hash,
    images: images ?? pods[0]?.containers.map(({ image }) => image) ?? [],
    pods: pods.length,
    ready: pods.filter(({ containers }) => containers.every(({ ready, role }) => ready || role === 'init'))
      .length,
    failing: new Set(failing).size,
  };
}

/** A revision is bad if a container of it had a cause and never started well afterwards. */
function recordOf({ lineages }: Assessment, hash: string): 'good' | 'bad' | 'unseen' {
  const own = lineages.filter(({ pod }) => pod?.fact.revision === hash);
  const failed = own.filter(({ attempts }) => {
    const lastFailure = attempts.findLastIndex(({ cause }) => cause !== null);
    return lastFailure >= 0 && !attempts.slice(lastFailure + 1).some(({ attempt }) => startedWell(attempt));
  });
  // A sound sidecar says nothing for the container that fails beside it.
  const worked = own.filter(({ attempts }) =>
    attempts.some(({ attempt, cause }) => !cause && startedWell(attempt)),
  );
  const nameOf = ({ attempts }: (typeof own)[number]): string | undefined =>
    attempts[0]?.attempt.container?.name;
  if (
    failed.some((lineage) => !worked.some((other) => other !== lineage && nameOf(other) === nameOf(lineage)))
  )
    return 'bad';
  return worked.length > 0 ? 'good' : 'unseen';
}

export function lastGoodRevision(assessment: Assessment): Based<RevisionView> {
  const wanted = wantedRevision(assessment)?.hash;
  const running = livePods(assessment).flatMap(({ revision }) => revision ?? []);
  const earlier = [
    ...new Set([...assessment.controller.revisions.map(({ hash }) => hash), ...running]),
  ].filter((hash) => hash !== wanted);
  const candidates = earlier
    .map((hash) => ({ hash, record: recordOf(assessment, hash) }))
    .filter(({ record }) => record !== 'bad');
  const best =
    candidates.find(({ hash, record }) => record === 'good' && running.includes(hash)) ?? candidates[0];
  if (!best)
    return unknown(
      earlier.length > 0 ? 'Every earlier revision was seen to fail.' : 'No earlier revision is known.',
    );
  const view = revisionView(assessment, best.hash);
  return best.record === 'good'
    ? measured(view, 'whyz saw it work')
    : inferred(view, 'it is the latest earlier one; whyz did not see it run');
}
