import type { V1ConfigMap, V1Secret } from '@kubernetes/client-node';
import type { Raw } from '../../lib/kube/raw';
import type { NextStart, Reference } from '../../lib/observations/next-start';
import { listOf } from '../../lib/text/format';
import type { Checking } from './checking';
import { corePath, Unread } from './cluster-reads';

type Keyed = Pick<Raw<V1ConfigMap>, 'data' | 'binaryData'> & Pick<Raw<V1Secret>, 'stringData'>;

function keysOf({ data, binaryData, stringData }: Keyed): string[] {
  return Object.keys({ ...data, ...binaryData, ...stringData });
}

/** Whether the cluster has it with its key. A Secret's keys come only with its values. */
async function inCluster(
  { reads, needs }: Checking,
  { kind, name, key }: Reference,
): Promise<'there' | 'object' | 'key' | Unread> {
  const { namespace } = needs.workload;
  const exists = await reads.exists(`${kind.toLowerCase()}s`, namespace, name);
  if (exists !== true) return exists || 'object';
  if (key === null) return 'there';
  if (kind === 'Secret') return new Unread('whyz never reads a Secret, and so not its keys.');
  const path = corePath('configmaps', namespace, name);
  const keys = await reads.remember(`keys ${path}`, 'shared', `get configmaps in ${namespace}`, async () =>
    keysOf((await reads.find<Keyed>(path)) ?? {}),
  );
  return keys instanceof Unread ? keys : keys.includes(key) ? 'there' : 'key';
}

async function lookUp(checking: Checking, reference: Reference): ReturnType<typeof inCluster> {
  const { applied, needs } = checking;
  const { kind, name, key } = reference;
  const provided = applied?.find<Keyed>(kind, needs.workload.namespace, name);
  if (provided && (key === null || keysOf(provided).includes(key))) return 'there';
  // An apply keeps the keys that something else wrote, as a controller does into an empty Secret.
  const found = await inCluster(checking, reference);
  if (found === 'there' || found instanceof Unread) return found;
  const maker = kind === 'ServiceAccount' ? null : applied?.makerOf(kind, name);
  if (maker) return new Unread(`it is not there yet, and ${maker} may create it.`);
  return provided ? 'key' : found;
}

export async function readAbsent(checking: Checking, references: Reference[]): Promise<NextStart['absent']> {
  const answers = await Promise.all(
    references.map(async (reference) => ({ reference, answer: await lookUp(checking, reference) })),
  );
  const byReason = new Map<string, Set<string>>();
  const failure = answers.find(
    ({ answer }) => answer instanceof Unread && answer.because === 'failed',
  )?.answer;
  if (failure instanceof Unread) checking.unread('references', failure);
  for (const { reference, answer } of answers) {
    if (answer instanceof Unread && answer.because !== 'failed')
      byReason.set(
        answer.why,
        (byReason.get(answer.why) ?? new Set<string>()).add(`${reference.kind} ${reference.name}`),
      );
  }
  for (const [why, names] of byReason)
    checking.unread('references', `It requires ${listOf([...names], 5)}, but ${why}`);
  return answers.flatMap(({ reference, answer }) =>
    answer === 'object' || answer === 'key' ? { ...reference, lacks: answer } : [],
  );
}
