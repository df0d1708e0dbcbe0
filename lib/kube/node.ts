import type { V1Node } from '@kubernetes/client-node';
import type { NodeFact } from '../observations/facts';
import { clockOffsetOf, unskewed } from './clock';
import { conditionFact, textOf, timeOf, type Raw } from './raw';

export function nodeFact({ metadata, status }: Raw<V1Node>): NodeFact {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  const clockOffsetMs = clockOffsetOf(metadata, 'lastHeartbeatTime', timeOf(ready?.lastHeartbeatTime));
  const fact = ready ? conditionFact(ready) : null;
  // It is the control plane that declares a node's state unknown.
  if (fact && fact.status !== 'Unknown') fact.changedAt = unskewed(fact.changedAt, clockOffsetMs);
  return {
    name: metadata?.name ?? '',
    ready: fact,
    ...(clockOffsetMs !== 0 && { clockOffsetMs }),
    zone: textOf(metadata?.labels?.['topology.kubernetes.io/zone']),
    architecture: textOf(status?.nodeInfo?.architecture),
    kernel: textOf(status?.nodeInfo?.kernelVersion),
    kubeletVersion: textOf(status?.nodeInfo?.kubeletVersion),
  };
}
