import type { V1PolicyRule } from '@kubernetes/client-node';
import type { Identity, Manifest } from './scenario';

const RBAC = 'rbac.authorization.k8s.io';

export const READ = ['get', 'list', 'watch'];

export function serviceAccount({ namespace, name }: Identity): Manifest {
  return { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { namespace, name } };
}

export function allow(group: string, resources: string[], verbs: string[]): V1PolicyRule {
  return { apiGroups: [group], resources, verbs };
}

/** Binds an existing role: in `namespace` when one is given, otherwise across the cluster. */
export function binding(account: Identity, role: string, namespace?: string): Manifest {
  const kind = namespace === undefined ? 'ClusterRole' : 'Role';
  const prefix = `${account.namespace}-${account.name}`;
  return {
    apiVersion: `${RBAC}/v1`,
    kind: `${kind}Binding`,
    metadata: { namespace, name: role.startsWith(prefix) ? role : `${prefix}-${role}` },
    roleRef: { apiGroup: RBAC, kind, name: role },
    subjects: [{ kind: 'ServiceAccount', namespace: account.namespace, name: account.name }],
  };
}

/** A role for one account, and its binding: in `namespace` when one is given, otherwise across the cluster. */
export function grant(
  account: Identity,
  purpose: string,
  rules: V1PolicyRule[],
  namespace?: string,
): Manifest[] {
  const name = `${account.namespace}-${account.name}-${purpose}`;
  const kind = namespace === undefined ? 'ClusterRole' : 'Role';
  return [
    { apiVersion: `${RBAC}/v1`, kind, metadata: { namespace, name }, rules },
    binding(account, name, namespace),
  ];
}

export function leaderElectionGrant(account: Identity): Manifest[] {
  const rules = [
    allow('coordination.k8s.io', ['leases'], [...READ, 'create', 'update', 'patch']),
    allow('', ['events'], ['create', 'patch']),
  ];
  return grant(account, 'leader-election', rules, account.namespace);
}

/** What a Kubernetes component needs to have the API server check the callers of its HTTPS port. */
export function delegatedAuthGrant(account: Identity): Manifest[] {
  return [
    binding(account, 'system:auth-delegator'),
    binding(account, 'extension-apiserver-authentication-reader', 'kube-system'),
  ];
}
