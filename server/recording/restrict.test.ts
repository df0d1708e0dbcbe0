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
  ['db', 1],
  ['web', 1],
  [null, 1],
  ['hr', 0],
])('of an answer about a permission in %s, an export keeps %d', (namespace, kept) => {
  const answer: Observation = {
    type: 'permission',
    at: 1,
    controller: 'db/Deployment/operator',
    denial: { user: 'anyone', verb: 'update', resource: 'pods', group: '', namespace },
    allowed: true,
    grantedBy: { binding: 'RoleBinding payroll', createdAt: 0 },
    unavailable: null,
  };
  expect(restrictRecording({ header, observations: [answer] }, rights).observations).toHaveLength(kept);
});
