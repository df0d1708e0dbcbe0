import type { V1PolicyRule, V1Role, V1RoleBinding } from '@kubernetes/client-node';
import type { AnswerOf, Denial } from '../observations/questions';
import { timeOf, type Raw } from './raw';

export type Grant = NonNullable<AnswerOf<'permission'>['grantedBy']>;

interface Binding extends Grant {
  role: { kind: string; name: string };
  users: string[];
  groups: string[];
}

/** The roles and bindings of one namespace, or those of the cluster scope. */
export class RbacScope {
  readonly roles = new Map<string, Raw<V1PolicyRule>[]>();
  readonly bindings = new Map<string, Binding>();

  setRole({ metadata, rules }: Raw<V1Role>): void {
    this.roles.set(metadata?.name ?? '', rules ?? []);
  }

  setBinding(binding: Raw<V1RoleBinding>): void {
    const { namespace, name = '', creationTimestamp } = binding.metadata ?? {};
    this.bindings.set(name, {
      binding: `${namespace ? 'RoleBinding' : 'ClusterRoleBinding'} ${name}`,
      createdAt: timeOf(creationTimestamp),
      role: binding.roleRef,
      ...subjectsOf(binding),
    });
  }
}

export function subjectsOf({ metadata, subjects }: Raw<V1RoleBinding>): Pick<Binding, 'users' | 'groups'> {
  return {
    users: (subjects ?? []).flatMap((subject) => {
      if (subject.kind === 'User') return [subject.name];
      if (subject.kind !== 'ServiceAccount') return [];
      return [serviceAccountUser(subject.namespace || metadata?.namespace || '', subject.name)];
    }),
    groups: (subjects ?? []).filter(({ kind }) => kind === 'Group').map((group) => group.name),
  };
}

export function serviceAccountUser(namespace: string, name: string): string {
  return `system:serviceaccount:${namespace}:${name}`;
}

/** The oldest binding that allows the request. `local` is the scope of the request's namespace. */
export function oldestGrant(request: Denial, cluster: RbacScope, local: RbacScope | null): Grant | null {
  const groups = implicitGroups(request.user);
  const [oldest] = [...cluster.bindings.values(), ...(local?.bindings.values() ?? [])]
    .filter((each) => each.users.includes(request.user) || each.groups.some((name) => groups.includes(name)))
    .filter(({ role }) => {
      const rules = (role.kind === 'Role' ? local : cluster)?.roles.get(role.name) ?? [];
      // A denial does not carry the object's name, so a rule for some names proves nothing.
      return rules.some((rule) => !rule.resourceNames?.length && grants(rule, request));
    })
    .sort((a, b) => (a.createdAt ?? Infinity) - (b.createdAt ?? Infinity));
  return oldest ? { binding: oldest.binding, createdAt: oldest.createdAt } : null;
}

export function implicitGroups(user: string): string[] {
  if (user === 'system:anonymous') return ['system:unauthenticated'];
  const namespace = /^system:serviceaccount:([^:]+):/.exec(user)?.[1];
  const asAccount = namespace ? ['system:serviceaccounts', `system:serviceaccounts:${namespace}`] : [];
  const asNode = user.startsWith('system:node:') ? ['system:nodes'] : [];
  return ['system:authenticated', ...asAccount, ...asNode];
}

export function grants(
  rule: Raw<V1PolicyRule>,
  { verb, group, resource }: Pick<Denial, 'verb' | 'group' | 'resource'>,
): boolean {
  const subresource = resource.split('/')[1];
  const has = (granted: string[] | undefined, ...wanted: string[]): boolean =>
    granted?.some((each) => each === '*' || wanted.includes(each)) ?? false;
  return (
    has(rule.verbs, verb) &&
    has(rule.apiGroups, group) &&
    has(rule.resources, resource, ...(subresource ? [`*/${subresource}`] : []))
  );
}
