import type { V1Node } from '@kubernetes/client-node';
import type { NodeFact } from '../observations/facts';
import { clockOffsetOf, unskewed } from './clock';
import { conditionFact, textOf, timeOf, type Raw } from './raw';

/** Network plugins and problem detectors have heartbeats of their own, on other conditions. */
const readyHeartbeat = ['f:status', 'f:conditions', 'k:{"type":"Ready"}', 'f:lastHeartbeatTime'];

export function nodeFact({ metadata, status }: Raw<V1Node>): NodeFact {
  const ready = status?.conditions?.find(({ type }) => type === 'Ready');
  // It is the control plane that declares a node's state unknown, on some distributions as the same manager.
  const stampedAt = ready?.status === 'Unknown' ? null : timeOf(ready?.lastHeartbeatTime);
  const clockOffsetMs = clockOffsetOf(metadata, readyHeartbeat, stampedAt);
  const fact = ready ? conditionFact(ready) : null;
  if (fact) fact.changedAt = unskewed(fact.changedAt, clockOffsetMs);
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
