import type { NextStep } from '../../observations/observation';
import type { Denial } from '../../observations/questions';
import { shellCommand } from '../../text/shell';
import { qualifiedResource, serviceAccountOf } from './denial';
import type { Attempt } from '../../attempt/attempt';

type Rule = Pick<Denial, 'verb' | 'resource' | 'group'>;

/** One refused verb stands for the set that the same job needs. */
function verbsNeeded({ verb, resource }: Rule): string[] {
  if (verb === 'list' || verb === 'watch') return ['get', 'list', 'watch'];
  if (resource === 'leases') return ['get', 'create', 'update'];
  return resource === 'events' ? ['create', 'patch'] : [verb];
}

export function ruleYaml(denied: Rule): string {
  const list = (items: string[]): string => `[${items.map((item) => JSON.stringify(item)).join(', ')}]`;
  return `- apiGroups: ${list([denied.group])}\n  resources: ${list([denied.resource])}\n  verbs: ${list(verbsNeeded(denied))}`;
}

function grantCommand(denied: Denial): string {
  const account = serviceAccountOf(denied);
  const role = denied.namespace ? 'role' : 'clusterrole';
  const kubectl = ['kubectl', ...(denied.namespace ? ['-n', denied.namespace] : []), 'create'];
  const owner = account ? `${account.namespace}-${account.name}` : denied.user;
  const name = `${owner}-${denied.verb}-${qualifiedResource(denied)}`
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-/, '');
  const subject = account ? `--serviceaccount=${account.namespace}:${account.name}` : `--user=${denied.user}`;
  const rule = [`--verb=${verbsNeeded(denied).join(',')}`, `--resource=${qualifiedResource(denied)}`];
  return `${shellCommand(...kubectl, role, name, ...rule)} &&\n${shellCommand(...kubectl, `${role}binding`, name, `--${role}=${name}`, subject)}`;
}

/** A pod writes its own log, so a line about another user must not become a command that grants that user anything. */
function whyNotGrant(denied: Denial, attempt: Attempt): string | null {
  const { pod } = attempt;
  const account = serviceAccountOf(denied);
  if (/^system:(?:anonymous|node:|bootstrap:)/.test(denied.user))
    return `It runs as ${denied.user}, which many share. Give it an account of its own, and grant that the rule below.`;
  if (account?.name === 'default')
    return 'It runs as the default service account, which every pod in the namespace shares. Set its serviceAccountName, and grant that account the rule below.';
  const isOwn =
    account?.namespace === pod?.namespace && (account?.name === pod?.serviceAccount || attempt.isSnapshot);
  if (!pod?.namespace || isOwn || pod.isStatic || pod.namespace === 'kube-system') return null;
  return `That is not this pod’s own service account. If it is meant to act as ${denied.user}, grant that user the rule below.`;
}

export function grantSteps(denied: Denial, attempt: Attempt): NextStep[] {
  const caution = whyNotGrant(denied, attempt);
  const [resource = '', subresource] = qualifiedResource(denied).split('/');
  const scope = denied.namespace ? ['-n', denied.namespace] : ['--all-namespaces'];
  const canI = [denied.verb, resource, ...(subresource ? [`--subresource=${subresource}`] : []), ...scope];
  return [
    caution ? { text: caution } : { text: 'Grant it now:', command: grantCommand(denied) },
    {
      text: `${caution ? 'Add' : 'Keep it granted: add'} this rule to its ${denied.namespace ? 'Role' : 'ClusterRole'}.`,
      snippet: ruleYaml(denied),
    },
    { text: 'Check it:', command: shellCommand('kubectl', 'auth', 'can-i', ...canI, `--as=${denied.user}`) },
  ];
}
