import { changesBetween, isOnlyRestarted } from '../rollout/changes';
import { wantedRevision } from '../rollout/revisions';
import { listOf } from '../text/format';
import type { Assessment } from '../verdict/assessment';
import type { IncidentEnding } from '../view/incident';
import { revisionName } from '../view/summary-rollout';
import type { IncidentRecord } from './record';

export function ended(record: IncidentRecord, at: number, ending: IncidentEnding): IncidentRecord {
  const to = Math.max(at, record.lastSeenAt);
  return { ...record, to, lastSeenAt: to, ending };
}

/** `found` says how the controller stood when whyz saw it again, if it did. */
export function endedUnobserved(record: IncidentRecord, found: string | null): IncidentRecord {
  const summary = found
    ? `whyz did not see it end, and next found it ${found}.`
    : 'whyz stopped watching it, and did not see it end.';
  return ended(record, record.lastSeenAt, { how: 'unobserved', summary, changes: [] });
}

export function deletion({ kind }: IncidentRecord, isReplaced: boolean): IncidentEnding {
  const summary = `The ${kind} was deleted${isReplaced ? ' and created again' : ''}.`;
  return { how: 'deleted', summary, changes: [] };
}

function rollout({ site }: IncidentRecord, assessment: Assessment, hash: string): IncidentEnding {
  const next = assessment.controller.revisions.find((revision) => revision.hash === hash);
  const compared = changesBetween(site.template ?? undefined, next);
  const changes = compared.value ?? [];
  const name = revisionName({ hash, number: next?.number ?? null });
  const settings = listOf([...new Set(changes.map(({ what }) => what.replace(/ (?:added|removed)$/, '')))]);
  const summary = isOnlyRestarted(compared)
    ? `A rollout restart replaced its pods with ${name}, and changed no setting.`
    : `It was rolled out to ${name}${settings && `, which changed: ${settings}`}.`;
  return { how: 'rollout', summary, changes };
}

/** What is different about a controller that is out of trouble. It claims no cause for the recovery. */
export function recovery(record: IncidentRecord, assessment: Assessment): IncidentEnding {
  const { site } = record;
  if (assessment.controller.workload.desired === 0) {
    const summary =
      record.kind === 'DaemonSet' ? 'No node was left for it to run on.' : 'It was scaled to 0.';
    return { how: 'scaled-to-zero', summary, changes: [] };
  }
  const staying = assessment.liveContainers
    .map(({ current }) => current.attempt)
    .filter(({ pod }) => pod?.deletingSince === null);
  const same = staying.find(
    ({ pod, container }) => pod?.uid === site.podUid && container?.name === site.container,
  );
  const wanted = wantedRevision(assessment)?.hash ?? null;
  if (!same && wanted !== null && site.revision !== null && wanted !== site.revision)
    return rollout(record, assessment, wanted);

  const template = wanted !== null && wanted === site.revision ? ', with no change to the pod template' : '';
  const saying = (how: IncidentEnding['how'], what: string): IncidentEnding => {
    return { how, summary: `${what}${template}.`, changes: [] };
  };
  if (same && site.run === null) return saying('recovered', `Pod ${site.pod} started`);
  if (same?.id === site.run) return saying('recovered', 'It recovered without a restart');
  if (same) return saying('restart', `Container ${site.container} restarted and stayed up`);
  if (site.pod === null) return saying('new-pod', 'Its missing pods were created');
  const isReplaced = staying.some(({ pod }) => (pod?.createdAt ?? 0) > record.from - 1000);
  return isReplaced
    ? saying('new-pod', `A new pod replaced ${site.pod}`)
    : saying('recovered', `Pod ${site.pod} went and the others carried on`);
}
