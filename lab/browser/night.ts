import type { Page } from 'playwright-core';
import { hourMs, incidentOf, morning, reportOf } from '../../components/incidents/testing/reports';
import type { IncidentReport } from '../../lib/view/incident';

export const gaps = {
  keptSince: morning - 21 * hourMs,
  unobserved: [{ from: morning - 9 * hourMs, to: morning - 7 * hourMs }],
};

/** One of each kind of row. */
export const night = reportOf(
  [
    incidentOf('backup-operator', gaps.keptSince, { beganUnobserved: true, causeId: 'oom-killed' }),
    incidentOf('quota-operator', morning - 10 * hourMs, {
      verdict: 'at-risk',
      notReconcilingMs: 0,
      to: morning - 9 * hourMs,
      ending: { how: 'unobserved', summary: 'whyz did not see it end.', changes: [] },
    }),
    ...['db', 'cache', 'queue', 'search', 'long'.repeat(15)].map((name, index) =>
      incidentOf(`${name}-operator`, morning - 5 * hourMs + index * 1000),
    ),
    incidentOf('db-operator', morning - hourMs, { to: null, ending: null, lastSeenAt: morning }),
  ],
  gaps,
);

export function serveIncidents(page: Page, report: () => IncidentReport): Promise<unknown> {
  return page.route('**/api/incidents*', (route) => route.fulfill({ json: report() }));
}
