import type { V1Node } from '@kubernetes/client-node';
import type { NodeFact } from '../observations/facts';
import { conditionFact, textOf, type Raw } from './raw';

export function nodeFact({ metadata, status }: Raw<V1Node>): NodeFact {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  return {
    name: metadata?.name ?? '',
    ready: ready ? conditionFact(ready) : null,
    zone: textOf(metadata?.labels?.['topology.kubernetes.io/zone']),
    architecture: textOf(status?.nodeInfo?.architecture),
    kernel: textOf(status?.nodeInfo?.kernelVersion),
    kubeletVersion: textOf(status?.nodeInfo?.kubeletVersion),
  };
}
