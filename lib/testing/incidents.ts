import type { Incident, IncidentReport } from '../view/incident';
import { epoch } from './facts';

/** Five minutes of failing, which a restart ended. */
export function incident(
  name: string,
  change: Partial<Incident> = {},
  cause: Partial<Incident['cause']> = {},
): Incident {
  const from = change.from ?? epoch;
  return {
    ...{ key: `db/Deployment/${name}`, namespace: 'db', kind: 'Deployment', name },
    ...{ from, to: from + 300_000, lastSeenAt: from + 300_000, worstAt: from + 1500, beganUnobserved: false },
    verdict: 'failing',
    cause: {
      ...{
        id: 'panic',
        summary: 'It panicked',
        subject: null,
        confidence: 'certain',
        evidence: [],
        nextSteps: [],
      },
      ...{ pod: null, container: null, attempt: null, attempts: 1, pods: 1 },
      ...cause,
    },
    revision: { hash: 'r1', number: 1 },
    notReconcilingMs: 240_000,
    ending: { how: 'restart', summary: 'It restarted.', changes: [] },
    ...change,
  };
}

/** Of two hours that whyz watched throughout. */
export function incidentReport(incidents: Incident[], change: Partial<IncidentReport> = {}): IncidentReport {
  const [from, to] = [epoch - 3_600_000, epoch + 3_600_000];
  return {
    schemaVersion: 1,
    now: to,
    from,
    to,
    incidents,
    keptSince: from,
    unobserved: [],
    notes: [],
    ...change,
  };
}
