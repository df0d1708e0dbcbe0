import { expect, test } from 'vitest';
import { epoch } from '../testing/facts';
import { incident, incidentReport } from '../testing/incidents';
import { groupIncidents } from './incident-groups';
import { incidentTimeline } from './incident-summary';

test('a group is of several controllers that began together with one cause', () => {
  const cutOff = (subject: string) => ({ id: 'dependency-unreachable', subject }) as const;
  const groups = groupIncidents([
    incident('a', {}, cutOff('vault:8200')),
    incident('b', { from: epoch + 100_000 }, cutOff('vault:8200')),
    incident('late', { from: epoch + 200_000 }, cutOff('vault:8200')),
    incident('elsewhere', {}, cutOff('etcd:2379')),
    ...['c', 'd'].map((name) => incident(name, {}, { id: 'oom-killed' })),
    ...['e', 'f'].map((name) => incident(name, {}, { id: 'unknown' })),
    ...['g', 'h'].map((name) => incident(name, { beganUnobserved: true })),
    ...['twice', 'twice'].map((name) => incident(name)),
  ]);
  expect(groups.map(({ title, incidents }) => [title, ...incidents.map(({ name }) => name)])).toEqual([
    ['2 controllers cannot reach vault:8200', 'a', 'b'],
    ['2 controllers at about the same time: Out of memory', 'c', 'd'],
  ]);
});

test('a timeline is in order of time, names its gaps, and keeps cluster text as text', () => {
  const report = incidentReport([incident('a', {}, { summary: 'See [this](http://x.example)' })], {
    unobserved: [{ from: epoch + 60_000, to: epoch + 120_000 }],
  });
  expect(incidentTimeline(report, () => 'https://whyz.example/?id=a) b').split('\n')).toEqual([
    '**1 incident**, 2026-03-14 02:00:00 to 04:00:00. All times are UTC.',
    '',
    '- 2026-03-14 03:00:00 `db/Deployment/a` **failing** for 5m ([open](https://whyz.example/?id=a%29%20b))',
    '  - See `[this](http://x.example`)',
    '  - It was on revision 1. whyz saw nothing reconcile for 4m.',
    '- 2026-03-14 03:01:00 to 03:02:00 **Not observed**',
    '- 2026-03-14 03:05:00 `db/Deployment/a` ended: It restarted.',
    '',
  ]);
});

test.each([
  [{}, 'No controller was failing or at risk.'],
  [{ keptSince: epoch }, 'It cannot speak for the other 1h.'],
  [{ keptSince: null }, 'whyz observed none of this time'],
])('an empty timeline with %j says: %s', (change, said) => {
  expect(incidentTimeline(incidentReport([], change), () => '')).toContain(said);
});
