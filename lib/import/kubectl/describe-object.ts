import { conditionFact, textOf, timeOf } from '../../kube/raw';
import type { ConditionFact } from '../../observations/facts';
import { describedContainers, type Field } from './describe-containers';
import { blankPod, blankWorkload, ownerOf, type Reading } from './reading';

function conditionsOf(fields: Field[]): ConditionFact[] {
  return fields.flatMap(({ text }) => {
    const [, type, status = '', reason] =
      /^([A-Z]\w{3,40})\s{1,80}(True|False|Unknown)(?:\s{1,80}(\w{1,80}))?$/.exec(text) ?? [];
    return type ? [conditionFact({ type, status, reason })] : [];
  });
}

function kindOf(fields: Field[]): string {
  const has = (pattern: RegExp): boolean => fields.some(({ text }) => pattern.test(text));
  if (has(/^Desired Number of Nodes Scheduled:/)) return 'DaemonSet';
  if (has(/^Replicas:\s{1,80}\d{1,9} current/)) return 'ReplicaSet';
  if (has(/^Replicas:\s{1,80}\d{1,9} desired \| \d{1,9} total/)) return 'StatefulSet';
  if (has(/^(?:StrategyType:|NewReplicaSet:|ReplicaFailure\s|Replicas:\s{1,80}\d{1,9} desired)/))
    return 'Deployment';
  if (has(/^Pod Template:/)) return 'Other';
  const ofPod =
    /^(?:Node|Containers|Container ID|State|Last State|Reason|Exit Code|Restart Count|QoS Class|Controlled By):|^PodScheduled\s/;
  return has(ofPod) && !has(/^(?:API Version|Taints):/) ? 'Pod' : 'Other';
}

function countIn(fields: Field[], pattern: RegExp): number | null {
  const count = fields.map(({ text }) => pattern.exec(text)?.[1]).find((found) => found !== undefined);
  return count === undefined ? null : Number(count);
}

export function readDescribedObject(fields: Field[], reading: Reading): void {
  const valueOf = (label: string, among: Field[] = fields): string =>
    among.find((field) => field.label === label)?.value ?? '';
  const name = fields[0]?.label === 'Name' ? fields[0].value : '';
  const namespace = valueOf('Namespace');
  const kind = kindOf(fields);
  const line = fields[0]?.line ?? 0;
  const uid = kind === 'Pod' ? `described-${namespace}/${name || line}` : null;
  reading.described.push({ line, namespace, about: { kind, name, uid, container: null } });

  const owner = ownerOf(kind, name);
  if (owner) {
    reading.workloads.push({
      ...blankWorkload(owner, namespace),
      desired:
        countIn(fields, /\b(\d{1,9}) desired/) ??
        countIn(fields, /^Desired Number of Nodes Scheduled: (\d{1,9})/) ??
        1,
      ready:
        countIn(fields, /\b(\d{1,9}) available/) ??
        countIn(fields, /^Pods Status:\s{1,80}(\d{1,9}) Running/) ??
        0,
      updated: countIn(fields, /\b(\d{1,9}) updated/) ?? 0,
      conditions: conditionsOf(fields),
    });
  }
  if (uid === null) return;

  const firstOfContainers = fields.findIndex(({ label }) => /Containers$|State$|^Container ID$/.test(label));
  const head = valueOf('Status')
    ? fields.slice(0, firstOfContainers < 0 ? undefined : firstOfContainers)
    : [];
  const [ownerKind = '', ownerName = ''] = (valueOf('Controlled By') || valueOf('Created By')).split('/');
  const node = valueOf('Node').split('/')[0] ?? '';
  reading.pods.push({
    owner: ownerOf(ownerKind, ownerName),
    pod: {
      ...blankPod(name, namespace).pod,
      uid,
      node: node === '' || node === '<none>' ? null : node,
      ip: valueOf('IP') || null,
      serviceAccount: valueOf('Service Account'),
      createdAt: timeOf(valueOf('Start Time')),
      phase: /^(?:Pending|Running|Succeeded|Failed)/.exec(valueOf('Status'))?.[0] ?? 'Unknown',
      reason: textOf(valueOf('Reason', head)),
      message: textOf(valueOf('Message', head)),
      conditions: conditionsOf(fields),
      containers: describedContainers(fields.slice(head.length)),
    },
  });
}
