import type { EventFact, PodFact, WorkloadFact } from '../observations/facts';
import { generated } from './kinds/kind';
import { workloadKind, workloadKinds } from './kinds/registry';
import type { WatchedPod } from './pod';
import { selects } from './selector';
import type { WorkloadSummary } from './workload';

const REPLICA_SET_NAME = new RegExp(`^(.+)-${generated}{1,10}$`);

export type WorkloadName = Pick<WorkloadFact, 'kind' | 'name'>;

/** Selectors may overlap, so the owner decides. A ReplicaSet is named after its Deployment. */
export function ownsPod({ fact, selector }: WorkloadSummary, pod: WatchedPod): boolean {
  if (fact.kind === 'Pod') return pod.fact.uid === fact.uid;
  const { owner, labels } = pod;
  if (owner === null || !selects(selector, labels)) return false;
  if (workloadKind(fact.kind)?.revisions !== 'replicasets') return owner.uid === fact.uid;
  return owner.kind === 'ReplicaSet' && owner.name === `${fact.name}-${labels['pod-template-hash']}`;
}

/** The workloads that would give a pod this name. It places a pod that is gone, or not yet seen. */
export function possibleOwners(podName: string): WorkloadName[] {
  return workloadKinds.flatMap(({ kind, podName: pattern }) => {
    const name = pattern.exec(podName)?.[1];
    return name === undefined ? [] : [{ kind, name }];
  });
}

/** The workload that an event is about, directly or through a ReplicaSet. */
export function workloadOfEvent({ about }: EventFact): WorkloadName | null {
  if (workloadKind(about.kind)) return { kind: about.kind, name: about.name };
  const name = about.kind === 'ReplicaSet' ? REPLICA_SET_NAME.exec(about.name)?.[1] : undefined;
  return name === undefined ? null : { kind: 'Deployment', name };
}

/** Most holders call themselves `HOSTNAME_UUID`. */
export function holderHost(holder: string): string {
  return holder.split('_', 1)[0] ?? holder;
}

export function holderIsPod(holder: string, pod: Pick<PodFact, 'name'>): boolean {
  return holder.startsWith(pod.name) && /^($|[_.-])/.test(holder.slice(pod.name.length));
}

/** A node's hostname may have or lack the domain. */
export function holderIsNode(holder: string, node: string | null): boolean {
  const host = holderHost(holder);
  return node !== null && (host === node || node.startsWith(`${host}.`) || host.startsWith(`${node}.`));
}

/** On the host's network a pod has its node's hostname. */
export function holderIsNodeOf(holder: string, pod: PodFact): boolean {
  return pod.hostNetwork && holderIsNode(holder, pod.node);
}

/** Whether a pod's name, containers or flags mention the lease: it tells apart pods on one node. */
export function mentionsLease(pod: PodFact, lease: string): boolean {
  return (
    pod.name.startsWith(`${lease}-`) ||
    pod.containers.some(
      ({ name, args }) => name === lease || args.some((arg) => arg === lease || arg.endsWith(`=${lease}`)),
    )
  );
}
