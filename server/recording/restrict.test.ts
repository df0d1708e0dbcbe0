import { expect, test } from 'vitest';
import type { Observation } from '../../lib/observations/observation';
import type { Rights } from '../../lib/view/rights';
import { Player } from '../feed/player';
import { demoPath } from './demo';
import { observationSchema } from '../../lib/observations/observation';
import { readRecording } from './read';
import { permitted } from './restrict';

const rights: Rights = {
  everywhere: 'nothing',
  namespaces: new Map([
    ['db', 'logs'],
    ['web', 'pods'],
  ]),
};

test.each([
  ['db', true],
  ['web', true],
  [null, true],
  ['hr', false],
])('an export names the binding that grants a permission in %s: %s', (namespace, named) => {
  const answer: Observation = {
    type: 'permission',
    at: 1,
    controller: 'db/Deployment/operator',
    denial: { user: 'anyone', verb: 'update', resource: 'pods', group: '', namespace },
    allowed: true,
    grantedBy: { binding: 'RoleBinding payroll', createdAt: 0 },
    unavailable: null,
  };
  const observations = [...permitted([answer], rights)];
  expect(observations).toMatchObject([{ allowed: true }]);
  expect(JSON.stringify(observations).includes('payroll')).toBe(named);
});

test('an export without logs says so when it is replayed, and does not blame whoever opens it', async () => {
  const namespaces: Rights['namespaces'] = new Map([
    ['databases', 'pods'],
    ['analytics', 'logs'],
  ]);
  const exported = await readRecording(demoPath);
  const observations = [...permitted(exported.observations, { everywhere: 'nothing', namespaces })].map(
    (each) => observationSchema.parse(each),
  );
  const { source } = new Player({ ...exported, observations }, false).current();
  expect(source.blindSpots.map(({ problem }) => problem)).toEqual([
    'This was exported without the right to read the logs in databases',
  ]);
  expect(JSON.stringify(observations)).not.toContain('You may not');
});
