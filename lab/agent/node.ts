import type { V1Node } from '@kubernetes/client-node';
import { isNotFound, type ApiClient } from '../cluster/api';
import { BRIDGE_ADDRESS, KUBELET_PORT } from '../cluster/layout';
import { messageOf } from '../sandbox/programs';
import { clockOffsetOf, onNodeClock } from './clock';
import { NETWORK_NOT_READY, type NetworkPlugin } from './network-plugin';
import { pause } from './time';

export type StoredNode = V1Node & { metadata: { name: string; uid: string } };

const LEASES = '/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases';
/** A third of the kubelet's rate, so that a hundred nodes stay cheap. */
const RENEW_MS = 30_000;
const RETRY_MS = 1000;

/** Reports the node's status, again when its network comes up, and renews its lease until cancelled. */
export async function keepNodeAlive(
  api: ApiClient,
  node: StoredNode,
  network: NetworkPlugin,
  signal: AbortSignal,
): Promise<void> {
  const bootedAt = new Date();
  let reported: boolean | undefined;
  while (!signal.aborted) {
    try {
      const ready = network.isReady();
      if (ready !== reported)
        await api.patch(`/api/v1/nodes/${node.metadata.name}/status`, {
          status: onNodeClock(statusOf(node, ready, bootedAt), clockOffsetOf(node.metadata)),
        });
      reported = ready;
      await renewLease(api, node);
      await (ready ? pause(RENEW_MS, signal) : network.wait(RENEW_MS, signal));
    } catch (error) {
      console.error(`Node ${node.metadata.name}: ${messageOf(error)}`);
      await pause(RETRY_MS, signal);
    }
  }
}

/** Capacity and `nodeInfo` that the Node was created with are kept. */
function statusOf({ metadata, status }: StoredNode, ready: boolean, bootedAt: Date): object {
  const now = new Date();
  const condition = (type: string, value: string, reason: string): object => ({
    type,
    status: value,
    reason,
    lastHeartbeatTime: now,
    lastTransitionTime: type === 'Ready' ? now : bootedAt,
  });
  const capacity = {
    cpu: '64',
    memory: '256Gi',
    'ephemeral-storage': '1Ti',
    pods: '1000',
    ...status?.capacity,
  };
  return {
    capacity,
    allocatable: capacity,
    addresses: [
      { type: 'InternalIP', address: BRIDGE_ADDRESS },
      { type: 'Hostname', address: metadata.name },
    ],
    daemonEndpoints: { kubeletEndpoint: { Port: KUBELET_PORT } },
    nodeInfo: {
      architecture: metadata.labels?.['kubernetes.io/arch'] ?? 'amd64',
      kernelVersion: metadata.labels?.['lab.whyz/kernel'] ?? '6.8.0',
      operatingSystem: 'linux',
      osImage: 'whyz lab',
      containerRuntimeVersion: 'lab://1.0.0',
      kubeletVersion: 'v1.34.0-lab',
      ...Object.fromEntries(Object.entries(status?.nodeInfo ?? {}).filter(([, value]) => value)),
    },
    conditions: [
      condition('MemoryPressure', 'False', 'KubeletHasSufficientMemory'),
      condition('DiskPressure', 'False', 'KubeletHasNoDiskPressure'),
      condition('PIDPressure', 'False', 'KubeletHasSufficientPID'),
      ready
        ? { ...condition('Ready', 'True', 'KubeletReady'), message: 'kubelet is posting ready status' }
        : { ...condition('Ready', 'False', 'KubeletNotReady'), message: NETWORK_NOT_READY },
    ],
  };
}

async function renewLease(api: ApiClient, { metadata }: StoredNode): Promise<void> {
  const { name, uid } = metadata;
  // A Lease's times must have exactly six fractional digits.
  const renewTime = new Date(Date.now() + clockOffsetOf(metadata)).toISOString().replace('Z', '000Z');
  try {
    await api.patch(`${LEASES}/${name}`, { spec: { renewTime } });
  } catch (error) {
    if (!isNotFound(error)) throw error;
    await api.create(LEASES, {
      metadata: { name, ownerReferences: [{ apiVersion: 'v1', kind: 'Node', name, uid }] },
      spec: { holderIdentity: name, leaseDurationSeconds: 40, renewTime },
    });
  }
}
