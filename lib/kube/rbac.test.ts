import { expect, test } from 'vitest';
import { oldestGrant, RbacScope } from './rbac';

const user = 'system:serviceaccount:db:op';
const denial = { user, verb: 'patch', resource: 'nodes/status', group: '', namespace: null };
const rule = { verbs: ['patch'], apiGroups: [''], resources: ['nodes/status'] };
const account = { kind: 'ServiceAccount', namespace: 'db', name: 'op' };
const roleRef = { apiGroup: '', kind: 'ClusterRole', name: 'role' };

function cluster(change = {}, subject: { kind: string; name: string } = account) {
  const scope = new RbacScope();
  scope.setRole({ metadata: { name: 'role' }, rules: [{ ...rule, ...change }] });
  const metadata = { name: 'new', creationTimestamp: '2026-02-01T00:00:00Z' };
  scope.setBinding({ metadata, roleRef, subjects: [subject] });
  return scope;
}

test.each([
  [{}, true],
  [{ verbs: ['*'], apiGroups: ['*'], resources: ['*'] }, true],
  [{ resources: ['*/status'] }, true],
  [{ resources: ['nodes', 'nodes/*'] }, false],
  [{ verbs: ['update'] }, false],
  [{ apiGroups: ['apps'] }, false],
  [{ resourceNames: ['node-1'] }, false],
])('a rule with %j allows it: %s', (change, allowed) => {
  expect(oldestGrant(denial, cluster(change), null) !== null).toBe(allowed);
});

test.each([
  ['User', user, true],
  ['Group', 'system:authenticated', true],
  ['Group', 'system:serviceaccounts:db', true],
  ['Group', 'system:serviceaccounts:web', false],
  ['User', 'op', false],
])('a binding to the %s %s counts: %s', (kind, name, allowed) => {
  expect(oldestGrant(denial, cluster({}, { kind, name }), null) !== null).toBe(allowed);
});

test('the oldest binding is named, also when it binds a cluster role in one namespace', () => {
  const local = new RbacScope();
  const metadata = { namespace: 'db', name: 'old', creationTimestamp: '2026-01-01T00:00:00Z' };
  local.setBinding({ metadata, roleRef, subjects: [account] });
  expect(oldestGrant({ ...denial, namespace: 'db' }, cluster(), local)?.binding).toBe('RoleBinding old');
});
