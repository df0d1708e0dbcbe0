/** Whether what a controller watches would be served, and allowed. */
import type { V1CustomResourceDefinition } from '@kubernetes/client-node';
import { namedResources, scopesOf, type ScopedRule } from '../../lib/kube/policy';
import type { Raw } from '../../lib/kube/raw';
import { grants, serviceAccountUser } from '../../lib/kube/rbac';
import {
  resolveKind,
  unprovided,
  versionsOf,
  withDefinitions,
  type GroupResource,
} from '../../lib/kube/served';
import type { KindFact, NextStart, PermissionFact } from '../../lib/observations/next-start';
import type { NeededKind } from '../../lib/risks/needs';
import type { Checking } from './checking';
import { Unread } from './cluster-reads';
import { readGrowth } from './growth';
import { readPolicies } from './policies';
import type { Applied } from '../../lib/kube/applied';
import { listOf } from '../../lib/text/format';

/** Null is an account that says nothing of its rights. `before` is absent for a workload that is new. */
export interface Accounts {
  before?: string | null;
  after: string | null;
}

interface Rules {
  before: ScopedRule[];
  after: ScopedRule[];
  user: string;
  partial: string | null;
}

async function readRules(checking: Checking, accounts: Accounts): Promise<Rules | null> {
  const { namespace } = checking.needs.workload;
  if (accounts.after === null) return null;
  const policies = await readPolicies(checking.reads, checking.applied, namespace);
  if (policies instanceof Unread) {
    checking.unread('rbac', policies);
    return null;
  }
  return {
    before: accounts.before ? policies.before.rulesOf(namespace, accounts.before) : [],
    after: policies.after.rulesOf(namespace, accounts.after),
    user: serviceAccountUser(namespace, accounts.after),
    partial: policies.partial,
  };
}

async function permissionOf(
  { reads, needs, unread }: Checking,
  rules: Rules | null,
  { group, resource }: GroupResource,
  verbs: [string, string],
  lease?: { namespace: string; name: string },
): Promise<PermissionFact> {
  const unknown = { group, resource, verb: verbs[0], before: null, after: null, reviewed: null };
  if (!rules) return unknown;
  // A rule for some names does for an informer that has made do with one, and for no other.
  const unnamed = (own: ScopedRule[]): ScopedRule[] =>
    own.filter(({ resourceNames }) => !resourceNames?.length);
  const needsAll = !lease && scopesOf(unnamed(rules.before), verbs, group, resource).length > 0;
  const scopes = (own: ScopedRule[], wanted: string[]): string[] =>
    scopesOf(needsAll ? unnamed(own) : own, wanted, group, resource, lease?.name);
  const holds = (found: string[]): boolean =>
    found.some((scope) => !lease || ['', lease.namespace].includes(scope));
  const [before, after] = [scopes(rules.before, verbs), scopes(rules.after, verbs)];
  const verb = verbs.find((each) => !holds(scopes(rules.after, [each]))) ?? verbs[0];
  if (holds(before) || holds(after)) return { ...unknown, verb, before, after };
  // It may have been working by another authorizer's leave.
  const namespace = lease?.namespace ?? needs.workload.namespace;
  const reviewed = await reads.review({ user: rules.user, verb, group, resource, namespace }, lease?.name);
  const isUnseen = rules.partial !== null && (!lease || lease.namespace !== needs.workload.namespace);
  if (!isUnseen || reviewed) return { ...unknown, verb, before, after, reviewed };
  unread('rbac', `No role that whyz can read lets it ${verb} ${resource}, but ${rules.partial}`);
  return unknown;
}

/** Where its log names no informer, one of its roles' kinds stands for all, if it would keep none. */
function standIns(rules: Rules | null): NeededKind[] {
  if (!rules || rules.after.some(({ verbs }) => verbs.includes('watch') || verbs.includes('*'))) return [];
  const named = namedResources(rules.before, 'watch').filter(({ resource }) => !resource.includes('/'));
  return named.slice(0, 1).map(({ group, resource }) => ({
    source: group ? `${resource}.${group}` : resource,
    version: null,
    countAtStart: null,
  }));
}

function mayInstallDefinitions(own: ScopedRule[], applied: Applied): boolean {
  const create = { verb: 'create', group: 'apiextensions.k8s.io', resource: 'customresourcedefinitions' };
  return [...own, ...applied.rulesOfJobs()].some((rule) => grants(rule, create));
}

export async function readKinds(
  checking: Checking,
  accounts: Accounts,
): Promise<Pick<NextStart, 'kinds' | 'lease' | 'unprovided'>> {
  const { reads, needs, applied } = checking;
  const [rules, apis] = await Promise.all([readRules(checking, accounts), reads.apis()]);
  const leases = { group: 'coordination.k8s.io', resource: 'leases' };
  const lease = needs.lease && {
    ...(await permissionOf(checking, rules, leases, ['get', 'update'], needs.lease)),
    ...needs.lease,
  };
  if (apis instanceof Unread) {
    checking.unread('discovery', apis);
    return { kinds: [], lease, unprovided: [] };
  }
  const { resources: before, unlisted } = apis;
  const definitions = applied?.all<Raw<V1CustomResourceDefinition>>('CustomResourceDefinition') ?? [];
  const after = definitions.length > 0 ? withDefinitions(before, definitions) : before;
  const own = before.filter(({ group }) => needs.reconciled.includes(group));

  async function kindOf(needed: NeededKind): Promise<KindFact> {
    const { source, version } = needed;
    const unknown = {
      source,
      permission: null,
      servedBefore: null,
      servedAfter: null,
      switchedOff: [],
      growth: null,
    };
    const api =
      resolveKind(source, version, before, rules?.before ?? []) ??
      resolveKind(source, version, after, rules?.after ?? []) ??
      // With its roles gone, only its log tells its own kind from another group's of that name.
      resolveKind(source, version, own, []);
    if (!api) {
      const isServed = after.some(({ kind, resource }) => [kind, resource].includes(source));
      return isServed || unlisted.length > 0 ? unknown : { ...unknown, servedBefore: [], servedAfter: [] };
    }
    const permission = await permissionOf(checking, rules, api, ['list', 'watch']);
    if (unlisted.includes(api.group)) {
      checking.unread('discovery', `The API server cannot say what ${api.group} serves.`);
      return { ...unknown, permission };
    }
    const [servedBefore, servedAfter] = [versionsOf(before, api), versionsOf(after, api)];
    const lacksVersion = version !== null && servedBefore.length > 0 && !servedBefore.includes(version);
    const [preferred] = servedBefore;
    return {
      source,
      permission,
      servedBefore,
      servedAfter,
      switchedOff:
        lacksVersion && api.group.includes('.')
          ? await reads.switchedOff(`${api.resource}.${api.group}`)
          : [],
      growth: preferred
        ? await readGrowth(checking, needed, { ...api, version: preferred }, permission.before)
        : null,
    };
  }

  const asked =
    applied && rules
      ? unprovided(accounts.before === undefined ? null : rules.before, rules.after, after, needs.reconciled)
      : [];
  const installs = asked.length > 0 && rules && applied && mayInstallDefinitions(rules.after, applied);
  if (installs)
    checking.unread(
      'discovery',
      `Its roles newly watch ${listOf(asked.map(({ resource }) => resource))}, which nothing provides yet, but it or a hook may install CRDs.`,
    );
  return {
    kinds: await Promise.all((needs.kinds.length > 0 ? needs.kinds : standIns(rules)).map(kindOf)),
    lease,
    unprovided: (installs ? [] : asked).filter(({ group }) => !unlisted.includes(group)),
  };
}
