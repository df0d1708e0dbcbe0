import { expect, test } from 'vitest';
import type { Observation } from '../../lib/observations/observation';
import type { Rights } from '../../lib/view/rights';
import { restrictRecording } from './restrict';

const header = { cluster: 'c', startsAt: 0, opensAt: 1, endsAt: 1 };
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
  const { observations } = restrictRecording({ header, observations: [answer] }, rights);
  expect(observations).toMatchObject([{ allowed: true }]);
  expect(JSON.stringify(observations).includes('payroll')).toBe(named);
});
