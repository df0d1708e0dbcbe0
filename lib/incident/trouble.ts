import type { ClusterModel, Standing } from '../present/cluster-model';
import { foremostOf } from '../present/detail-view';
import { wantedRevision } from '../rollout/revisions';
import { isLogRead, type Judged } from '../verdict/judge';
import type { ControllerEntry } from '../view/entry';
import type { PlacedFinding } from '../view/finding';
import type { Access } from '../view/rights';
import type { IncidentRecord, Site } from './record';

/** A controller at one moment of failing or being at risk. */
export interface Trouble {
  verdict: IncidentRecord['verdict'];
  finding: PlacedFinding;
  /** The attempt that the finding is about. */
  judged: Judged | undefined;
  severity: number;
  site: Site;
}

/** Trouble that is back within this time had not gone away. */
export const reopenMs = 600_000;

function leadOf({ cause, warnings }: ControllerEntry): PlacedFinding | undefined {
  return cause ?? warnings[0];
}

export function troubleOf({ assessment, entry }: Standing): Trouble | null {
  const { verdict } = entry;
  const finding = leadOf(entry);
  if (!finding || (verdict !== 'failing' && verdict !== 'at-risk')) return null;
  const { workload, revisions } = assessment.controller;
  const judged = foremostOf(assessment, entry);
  const { pod, container, run } = judged?.attempt ?? {};
  const revision = pod?.revision ?? wantedRevision(assessment)?.hash ?? null;
  const isRead = !judged || !run || isLogRead(judged.attempt);
  return {
    verdict,
    finding,
    judged,
    severity: 4 * Number(verdict === 'failing') + 2 * Number(finding.id !== 'unknown') + Number(isRead),
    site: {
      workloadUid: workload.uid,
      podUid: pod?.uid ?? null,
      pod: pod?.name ?? null,
      container: container?.name ?? null,
      run: run?.id ?? null,
      revision,
      template: revisions.find(({ hash }) => hash === revision) ?? null,
    },
  };
}

export type Worst = Pick<IncidentRecord, 'worstAt' | 'verdict' | 'severity' | 'causes' | 'revision'>;

/** Rules cannot be run again on a record, so it keeps what they say to each kind of viewer. */
export function worstOf(
  model: ClusterModel,
  { assessment }: Standing,
  trouble: Trouble,
  now: number,
): Worst | null {
  const { key, workload } = assessment.controller;
  const { finding: full, verdict, severity, site } = trouble;
  const seenWith = (access: Access): PlacedFinding | undefined => {
    const namespaces = new Map([[workload.namespace, access]]);
    const seen = model.standing(key, now, { everywhere: 'nothing', namespaces });
    return seen ? leadOf(seen.entry) : undefined;
  };
  const [withLogs, withoutLogs] = [seenWith('logs'), seenWith('pods')];
  // Among thousands of pods, these readings may be newer than the first. The next step has all three.
  if (withLogs?.id !== full.id || withoutLogs?.id !== full.id) return null;
  const unlessSame = (finding: PlacedFinding, before: PlacedFinding): PlacedFinding | null =>
    JSON.stringify(finding) === JSON.stringify(before) ? null : finding;
  return {
    worstAt: now,
    verdict,
    severity,
    causes: {
      full,
      ownNamespace: unlessSame(withLogs, full),
      withoutLogs: unlessSame(withoutLogs, withLogs),
    },
    revision: site.revision === null ? null : { hash: site.revision, number: site.template?.number ?? null },
  };
}

export function hasCause({ causes, lastCauseId }: IncidentRecord, id: string): boolean {
  return id === causes.full.id || id === lastCauseId;
}

/** Whether trouble seen at `at` takes up an incident that had ended. */
export function reopens(record: IncidentRecord, causeId: string, site: Site, at: number): boolean {
  return (
    at - (record.to ?? at) <= reopenMs &&
    hasCause(record, causeId) &&
    site.workloadUid === record.site.workloadUid &&
    site.revision === record.site.revision
  );
}
