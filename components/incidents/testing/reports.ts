import type { CauseId } from '../../../lib/view/finding';
import type { Incident, IncidentReport } from '../../../lib/view/incident';

export const hourMs = 3_600_000;
export const morning = Date.parse('2026-03-14T08:00:00Z');

/** Ten minutes of failing, mended by a rollout. */
export function incidentOf(
  name: string,
  from: number,
  { causeId = 'panic', ...changes }: Partial<Incident> & { causeId?: CauseId } = {},
): Incident {
  const to = from + 600_000;
  return {
    key: `db/Deployment/${name}`,
    namespace: 'db',
    kind: 'Deployment',
    name,
    from,
    to,
    beganUnobserved: false,
    lastSeenAt: to,
    worstAt: from + 1500,
    verdict: 'failing',
    cause: {
      id: causeId,
      summary: 'It panicked: assignment to entry in nil map.',
      subject: null,
      confidence: 'certain',
      evidence: [],
      nextSteps: [],
      pod: null,
      container: null,
      attempt: null,
      attempts: 1,
      pods: 1,
    },
    revision: { hash: '5d9c', number: 7 },
    notReconcilingMs: 540_000,
    ending: {
      how: 'rollout',
      summary: 'Revision 8 was rolled out.',
      changes: [{ container: 'manager', what: 'image', from: 'db/operator:3.1.0', to: 'db/operator:3.1.1' }],
    },
    ...changes,
  };
}

/** Of the day before `morning`. */
export function reportOf(incidents: Incident[], changes: Partial<IncidentReport> = {}): IncidentReport {
  const from = morning - 24 * hourMs;
  return {
    schemaVersion: 1,
    now: morning,
    from,
    to: morning,
    incidents,
    keptSince: 0,
    unobserved: [],
    notes: [],
    ...changes,
  };
}
