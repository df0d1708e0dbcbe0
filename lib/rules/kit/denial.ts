import type { Denial } from '../../observations/questions';

// Servers before 1.12 write `cannot list pods.apps at the cluster scope`. A line cut before its scope is no basis for a grant.
const denial =
  /User "(?<user>[^"]{1,300})" cannot (?<verb>[a-z]{1,30}) (?:resource "(?<resource>[^"]{1,200})" in API group "(?<group>[^"]{0,253})"|(?<legacy>(?!path |resource |all )[a-z][\w./-]{0,300}))(?: in (?:the namespace|project) "(?<namespace>[^"]{1,63})"| at the cluster scope| in the cluster)/;

/** Clients that print the response's body keep its escapes. */
function unquoted(text: string): string {
  return text.replace(/\\{1,8}"|&quot;|&#34;|\\u0022/g, '"');
}

export function parseDenial(text: string): Denial | null {
  const { user, verb, resource, group, legacy, namespace } = denial.exec(unquoted(text))?.groups ?? {};
  if (!user || !verb) return null;
  const [legacyResource = '', ...legacyGroup] = legacy?.split('.') ?? [];
  return {
    user,
    verb,
    resource: resource ?? legacyResource,
    group: group ?? legacyGroup.join('.'),
    namespace: namespace ?? null,
  };
}

export function isAnonymous(text: string): boolean {
  return /User ["']?system:anonymous\b/.test(unquoted(text));
}

export function serviceAccountOf({ user }: Denial): { namespace: string; name: string } | null {
  const [, namespace, name] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(user) ?? [];
  return namespace && name ? { namespace, name } : null;
}

/** `leases.coordination.k8s.io`, as kubectl takes it. */
export function qualifiedResource({ resource, group }: Denial): string {
  const [name = '', subresource] = resource.split('/');
  return `${name}${group && `.${group}`}${subresource ? `/${subresource}` : ''}`;
}

/** "service account db/operator may not list configmaps across the cluster". */
export function describeDenial(denied: Denial): string {
  const account = serviceAccountOf(denied);
  const who = account ? `service account ${account.namespace}/${account.name}` : `user ${denied.user}`;
  const where = denied.namespace ? `in namespace ${denied.namespace}` : 'across the cluster';
  return `${who} may not ${denied.verb} ${qualifiedResource(denied)} ${where}`;
}
