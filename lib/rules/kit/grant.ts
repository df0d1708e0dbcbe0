import type { NextStep } from '../../observations/observation';
import type { Denial } from '../../observations/questions';
import { shellCommand } from '../../text/shell';
import { qualifiedResource, serviceAccountOf } from './denial';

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
  const name = `${owner}-${denied.resource}`
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-/, '');
  const subject = account ? `--serviceaccount=${account.namespace}:${account.name}` : `--user=${denied.user}`;
  const rule = [`--verb=${verbsNeeded(denied).join(',')}`, `--resource=${qualifiedResource(denied)}`];
  return `${shellCommand(...kubectl, role, name, ...rule)} &&\n${shellCommand(...kubectl, `${role}binding`, name, `--${role}=${name}`, subject)}`;
}

export function grantSteps(denied: Denial): NextStep[] {
  const [resource = '', subresource] = qualifiedResource(denied).split('/');
  const scope = denied.namespace ? ['-n', denied.namespace] : ['--all-namespaces'];
  const canI = [denied.verb, resource, ...(subresource ? [`--subresource=${subresource}`] : []), ...scope];
  return [
    { text: 'Grant it now:', command: grantCommand(denied) },
    {
      text: `Keep it granted: add this rule to its ${denied.namespace ? 'Role' : 'ClusterRole'}.`,
      snippet: ruleYaml(denied),
    },
    { text: 'Check it:', command: shellCommand('kubectl', 'auth', 'can-i', ...canI, `--as=${denied.user}`) },
  ];
}
