import type { V1PolicyRule, V1Role, V1RoleBinding } from '@kubernetes/client-node';
import type { Raw } from './raw';

/** The permissions that tell a controller from other workloads. */
export interface Grants {
  /** Resources that it may watch, by a role that names them. */
  watches: string[];
  updatesLeases: boolean;
  /** It has a general-purpose role or a wildcard, which says little about what it does. */
  broad: boolean;
}

interface Binding {
  role: string;
  accounts: string[];
}

const GENERAL_ROLES = new Set(['/cluster-admin', '/admin', '/edit', '/view']);
/** Roles that every server with delegated authentication has. */
const IGNORED_ROLES = new Set(['kube-system/extension-apiserver-authentication-reader']);

/** Answers what a service account was granted by name. Grants to groups are everyone's, and do not count. */
export class GrantIndex {
  private readonly roles = new Map<string, Grants>();
  private readonly bindings = new Map<string, Binding>();
  private readonly bindingsByAccount = new Map<string, Binding[]>();
  private changedRoles = new Set<string>();
  private changedAccounts = new Set<string>();

  /** Takes Roles and ClusterRoles alike: the latter have no namespace. */
  setRole({ metadata, rules }: Raw<V1Role>): void {
    const key = keyOf(metadata?.namespace, metadata?.name);
    const grants = grantsIn(rules ?? []);
    this.changedRoles.add(key);
    if (GENERAL_ROLES.has(key)) this.roles.set(key, { watches: [], updatesLeases: false, broad: true });
    else if (grants === null || IGNORED_ROLES.has(key)) this.roles.delete(key);
    else this.roles.set(key, grants);
  }

  deleteRole(namespace: string | null | undefined, name: string): void {
    this.changedRoles.add(keyOf(namespace, name));
    this.roles.delete(keyOf(namespace, name));
  }

  setBinding({ metadata, roleRef, subjects }: Raw<V1RoleBinding>): void {
    const namespace = metadata?.namespace;
    this.deleteBinding(namespace, metadata?.name ?? '');
    const accounts = (subjects ?? []).flatMap((subject) => {
      if (subject.kind === 'ServiceAccount') return [keyOf(subject.namespace || namespace, subject.name)];
      const user = subject.kind === 'User' && /^system:serviceaccount:([^:]+):([^:]+)$/.exec(subject.name);
      return user ? [keyOf(user[1], user[2])] : [];
    });
    if (accounts.length === 0) return;
    const binding = { role: keyOf(roleRef.kind === 'Role' ? namespace : null, roleRef.name), accounts };
    this.bindings.set(keyOf(namespace, metadata?.name), binding);
    for (const account of accounts) {
      this.changedAccounts.add(account);
      this.bindingsByAccount.set(account, (this.bindingsByAccount.get(account) ?? []).concat(binding));
    }
  }

  deleteBinding(namespace: string | null | undefined, name: string): void {
    const key = keyOf(namespace, name);
    const binding = this.bindings.get(key);
    if (!binding) return;
    this.bindings.delete(key);
    for (const account of binding.accounts) {
      const remaining = this.bindingsByAccount.get(account)?.filter((other) => other !== binding) ?? [];
      this.changedAccounts.add(account);
      if (remaining.length > 0) this.bindingsByAccount.set(account, remaining);
      else this.bindingsByAccount.delete(account);
    }
  }

  /** Tells the accounts whose grants may have changed since the last call. */
  takeChanges(): (namespace: string, serviceAccount: string) => boolean {
    const [roles, changed] = [this.changedRoles, this.changedAccounts];
    this.changedRoles = new Set();
    this.changedAccounts = new Set();
    for (const { role, accounts } of roles.size > 0 ? this.bindings.values() : []) {
      if (roles.has(role)) for (const account of accounts) changed.add(account);
    }
    return (namespace, serviceAccount) => changed.has(keyOf(namespace, serviceAccount));
  }

  grantsOf(namespace: string, serviceAccount: string): Grants {
    const bindings = this.bindingsByAccount.get(keyOf(namespace, serviceAccount)) ?? [];
    const roles = bindings.flatMap(({ role }) => this.roles.get(role) ?? []);
    return {
      watches: [...new Set(roles.flatMap(({ watches }) => watches))].sort(),
      updatesLeases: roles.some(({ updatesLeases }) => updatesLeases),
      broad: roles.some(({ broad }) => broad),
    };
  }
}

function keyOf(namespace: string | null | undefined, name: string | undefined): string {
  // Joined, so that the key is one flat string and keeps no other alive.
  return [namespace, name].join('/');
}

function grantsIn(rules: Raw<V1PolicyRule>[]): Grants | null {
  const grants: Grants = { watches: [], updatesLeases: false, broad: false };
  for (const { verbs, apiGroups = [], resources = [] } of rules) {
    const allows = (verb: string): boolean => verbs.includes(verb) || verbs.includes('*');
    if (resources.includes('leases') && (allows('update') || allows('patch'))) grants.updatesLeases = true;
    if (!allows('watch')) continue;
    if (resources.includes('*')) {
      // All of one API group is how many operators are given their own kinds.
      const groups = apiGroups.filter((group) => group !== '*' && group !== '');
      grants.watches.push(...groups.map((group) => `*.${group}`));
      grants.broad ||= groups.length < apiGroups.length;
    }
    grants.watches.push(...resources.filter((resource) => !/[*/]|^leases$/.test(resource)));
  }
  return grants.watches.length > 0 || grants.updatesLeases || grants.broad ? grants : null;
}
