import type { V1ClusterRole, V1PolicyRule, V1RoleBinding } from '@kubernetes/client-node';
import type { Raw } from './raw';
import { grants, implicitGroups, serviceAccountUser, subjectsOf } from './rbac';
import { selects } from './selector';

/** Roles and bindings of both scopes. Those of the cluster have no namespace. */
export interface RbacObjects {
  roles: Raw<V1ClusterRole>[];
  bindings: Raw<V1RoleBinding>[];
}

/** A rule, and the namespace in which it holds. The empty text stands for all. */
export interface ScopedRule extends Raw<V1PolicyRule> {
  scope: string;
}

function keyOf(namespace: string | undefined, name: string | undefined): string {
  return `${namespace ?? ''}/${name}`;
}

/** All that RBAC gives each service account. Of two objects with one name, the later counts. */
export class Policy {
  private readonly roles: Map<string, Raw<V1ClusterRole>>;
  private readonly bySubject = new Map<string, Raw<V1RoleBinding>[]>();

  constructor({ roles, bindings }: RbacObjects) {
    this.roles = new Map(roles.map((role) => [keyOf(role.metadata?.namespace, role.metadata?.name), role]));
    const latest = new Map(
      bindings.map((each) => [keyOf(each.metadata?.namespace, each.metadata?.name), each]),
    );
    for (const binding of latest.values()) {
      const { users, groups } = subjectsOf(binding);
      for (const subject of [...users, ...groups.map((group) => `group ${group}`)])
        if (!this.bySubject.get(subject)?.push(binding)) this.bySubject.set(subject, [binding]);
    }
  }

  rulesOf(namespace: string, account: string): ScopedRule[] {
    const user = serviceAccountUser(namespace, account);
    const subjects = [user, ...implicitGroups(user).map((group) => `group ${group}`)];
    return subjects
      .flatMap((subject) => this.bySubject.get(subject) ?? [])
      .flatMap(({ metadata, roleRef }) => {
        const scope = metadata?.namespace ?? '';
        const role = this.roles.get(keyOf(roleRef.kind === 'Role' ? scope : '', roleRef.name));
        return this.rulesIn(role, new Set()).map((rule) => ({ ...rule, scope }));
      });
  }

  /** An aggregated role's rules are worked out, since a manifest has none and may change those that it gathers. */
  private rulesIn(role: Raw<V1ClusterRole> | undefined, seen: Set<unknown>): Raw<V1PolicyRule>[] {
    if (!role || seen.has(role)) return [];
    seen.add(role);
    const selectors = role.aggregationRule?.clusterRoleSelectors;
    if (!selectors) return role.rules ?? [];
    return [...this.roles.values()]
      .filter(
        ({ metadata }) =>
          !metadata?.namespace && selectors.some((each) => selects(each, metadata?.labels ?? {})),
      )
      .flatMap((part) => this.rulesIn(part, seen));
  }
}

/** Where all of the verbs are allowed. An informer may watch one name, so a rule for some names counts unless `name` rules it out. */
export function scopesOf(
  rules: ScopedRule[],
  verbs: string[],
  group: string,
  resource: string,
  name?: string,
): string[] {
  const fitting = rules.filter(
    ({ resourceNames }) => !name || !resourceNames?.length || resourceNames.includes(name),
  );
  const byVerb = verbs.map(
    (verb) =>
      new Set(fitting.filter((rule) => grants(rule, { verb, group, resource })).map(({ scope }) => scope)),
  );
  const all = [...new Set(byVerb.flatMap((scopes) => [...scopes]))].sort();
  const allowed = all.filter((scope) => byVerb.every((scopes) => scopes.has(scope) || scopes.has('')));
  return allowed.includes('') ? [''] : allowed;
}

/** The resources that the rules name for a verb, leaving out wildcards. */
export function namedResources(rules: ScopedRule[], verb: string): { group: string; resource: string }[] {
  const named = rules
    .filter(({ verbs }) => verbs.includes(verb) || verbs.includes('*'))
    .flatMap(({ apiGroups = [], resources = [] }) =>
      apiGroups.flatMap((group) => resources.map((resource) => ({ group, resource }))),
    )
    .filter(({ group, resource }) => group !== '*' && !resource.includes('*'));
  return [...new Map(named.map((each) => [`${each.resource} ${each.group}`, each])).values()];
}
