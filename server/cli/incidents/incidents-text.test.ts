import { expect, test } from 'vitest';
import { epoch } from '../../../lib/testing/facts';
import { incident, incidentReport } from '../../../lib/testing/incidents';
import { incidentsText } from './incidents-text';

const options = {
  colour: false,
  named: null,
  isRecording: false,
  status: { command: ['whyz', 'status'], flags: [] },
};

test('an incident has its span, its cause, its end and the command that opens it', () => {
  const report = incidentReport([incident('a', {}, { summary: 'It \u001b[2Jpanicked' })]);
  const text = incidentsText(report, options);
  expect(text).toContain('✕ FAILING db/Deployment/a\n  2026-03-14 03:00:00 to 03:05:00, for 5m\n');
  expect(text).toContain(
    'End: It restarted.\n  whyz status deployment/a -n db --at 2026-03-14T03:00:01.500Z\n',
  );
  expect(text).not.toContain('\u001b');
});

test('one that whyz lost sight of is not said to last', () => {
  const text = incidentsText(incidentReport([incident('a', { to: null, ending: null })]), options);
  expect(text).toContain('for at least 5m, last seen at 2026-03-14 03:05:00');
});

test('an empty list does not pass for a quiet night', () => {
  const unobserved = [{ from: epoch + 60_000, to: epoch + 120_000 }];
  const text = incidentsText(incidentReport([], { keptSince: epoch, unobserved }), options);
  expect(text).toContain('It cannot speak for the other 1h 1m.');
  expect(text).toContain('No history: 2026-03-14 02:00:00 to 03:00:00\n  Not observed: 2026-03-14 03:01:00');
});
