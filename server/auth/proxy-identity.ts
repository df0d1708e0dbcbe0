import type { Identity } from './identity';

export interface ProxyHeaders {
  userHeader: string;
  groupsHeader: string;
  userPrefix: string;
  groupsPrefix: string;
}

/** Kubernetes keeps these names for itself, and some pass every check. */
function isReserved(name: string): boolean {
  return name.startsWith('system:');
}

/** Who a trusted proxy says is asking. Null unless it names exactly one ordinary user. */
export function proxyIdentity(headers: NodeJS.Dict<string[]>, names: ProxyHeaders): Identity | null {
  // Node reads a header as Latin-1, and proxies write UTF-8.
  const valuesOf = (header: string): string[] =>
    (headers[header.toLowerCase()] ?? []).map((value) => Buffer.from(value, 'latin1').toString());

  const [name, ...others] = valuesOf(names.userHeader);
  if (!name || others.length > 0 || isReserved(names.userPrefix + name)) return null;
  const groups = valuesOf(names.groupsHeader)
    .flatMap((value) => value.split(','))
    .map((group) => group.trim())
    .filter(Boolean)
    .map((group) => names.groupsPrefix + group)
    .filter((group) => !isReserved(group));
  // The API server adds this group to everyone it signs in.
  return { user: names.userPrefix + name, groups: [...groups, 'system:authenticated'] };
}
