import type { V1Node } from '@kubernetes/client-node';
import { AGENT_LABEL } from './layout';

/** A Node on which this label is "true" is NotReady until its `CNI_FOLDER` holds a configuration. */
export const NEEDS_CNI_LABEL = 'lab.whyz/needs-cni';
/** A Node with this label, such as `ahead-5m` or `behind-90s`, stamps everything with a clock that is off. */
export const CLOCK_LABEL = 'lab.whyz/clock';
export const CNI_FOLDER = '/etc/cni/net.d';

/** A Node for the agent to serve. The agent derives its `nodeInfo` from the labels. */
export function labNode(name: string, labels: Record<string, string> = {}): V1Node {
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name,
      labels: {
        [AGENT_LABEL]: 'true',
        'kubernetes.io/hostname': name,
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': 'amd64',
        'topology.kubernetes.io/zone': 'zone-a',
        'lab.whyz/kernel': '6.8.0',
        ...labels,
      },
    },
  };
}

export const DEFAULT_NODES = [
  labNode('node-a'),
  labNode('node-b', {
    'kubernetes.io/arch': 'arm64',
    'topology.kubernetes.io/zone': 'zone-b',
    'lab.whyz/kernel': '5.15.0',
  }),
];
