/** Which API a controller means by a kind, and which APIs its roles count on. */
import type { V1CustomResourceDefinition } from '@kubernetes/client-node';
import { isPluralOf } from '../parse/log/kind-name';
import { isBuiltInGroup } from './built-in';
import { namedResources, scopesOf, type ScopedRule } from './policy';
import type { Raw } from './raw';

export interface ApiResource {
  group: string;
  version: string;
  resource: string;
  kind: string;
}

export type GroupResource = Pick<ApiResource, 'group' | 'resource'>;

function isSame(a: GroupResource, b: GroupResource): boolean {
  return a.group === b.group && a.resource === b.resource;
}

export function versionsOf(served: ApiResource[], wanted: GroupResource): string[] {
  return served.filter((each) => isSame(each, wanted)).map(({ version }) => version);
}

export function withDefinitions(
  served: ApiResource[],
  definitions: Raw<V1CustomResourceDefinition>[],
): ApiResource[] {
  const defined = definitions.map(({ spec: { group, names, versions } }) => ({
    group,
    resource: names.plural,
    kind: names.kind,
    versions,
  }));
  return [
    ...served.filter((each) => !defined.some((other) => isSame(each, other))),
    ...defined.flatMap(({ versions, ...names }) =>
      versions.filter((version) => version.served).map(({ name }) => ({ ...names, version: name })),
    ),
  ];
}

/** A log seldom gives a kind's group, so its roles decide. Null where they cannot. */
export function resolveKind(
  source: string,
  version: string | null,
  served: ApiResource[],
  rules: ScopedRule[],
): GroupResource | null {
  const isNamed = ({ kind, resource, group }: ApiResource): boolean =>
    [kind, resource].some((own) => [own, `${own}.${group}`].includes(source));
  // That group serves the core group's events again.
  const named = served.filter((each) => isNamed(each) && each.group !== 'events.k8s.io');
  const distinct = (all: GroupResource[]): GroupResource[] =>
    all.filter((each, index) => all.findIndex((other) => isSame(each, other)) === index);
  const allowed = named.filter(
    ({ group, resource }) => scopesOf(rules, ['watch'], group, resource).length > 0,
  );
  const unserved = namedResources(rules, 'watch').filter(
    (each) => isPluralOf(source, each.resource) && versionsOf(served, each).length === 0,
  );
  // Roles often name a built-in kind under its former group too.
  const gone = unserved.filter(({ group }) => named.length === 0 || !isBuiltInGroup(group));
  const choices = [allowed.filter((each) => each.version === version), allowed, gone.slice(0, 1), named];
  const [chosen, rival] = distinct(choices.find(({ length }) => length > 0) ?? []);
  return chosen && !rival ? { group: chosen.group, resource: chosen.resource } : null;
}

/** Groups such as the Gateway API's are shared by many controllers, each of which does without some of the kinds. */
function isShared(group: string): boolean {
  return isBuiltInGroup(group) || /(?:^|\.)(?:k8s|kubernetes)\.io$/.test(group);
}

/**
 * What the rules newly ask to watch in the controller's own groups, and is not served. A group is its own if it
 * writes the status of a kind there. For a new controller all is new, so only such kinds themselves count.
 */
export function unprovided(
  before: ScopedRule[] | null,
  after: ScopedRule[],
  served: ApiResource[],
  reconciled: string[],
): GroupResource[] {
  const statuses = ['update', 'patch']
    .flatMap((verb) => namedResources(after, verb))
    .flatMap(({ group, resource }) =>
      resource.endsWith('/status') ? { group, resource: resource.replace(/\/.*/, '') } : [],
    );
  const ownGroups = new Set(
    [...statuses.map(({ group }) => group), ...reconciled].filter((group) => !isShared(group)),
  );
  const earlier = before && namedResources(before, 'watch');
  return namedResources(after, 'watch').filter(
    (each) =>
      ownGroups.has(each.group) &&
      !each.resource.includes('/') &&
      versionsOf(served, each).length === 0 &&
      (earlier
        ? !earlier.some((other) => isSame(each, other))
        : statuses.some((other) => isSame(each, other))),
  );
}
