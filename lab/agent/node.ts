import type { V1Node } from '@kubernetes/client-node';
import { isNotFound, type ApiClient } from '../cluster/api';
import { BRIDGE_ADDRESS, KUBELET_PORT } from '../cluster/layout';
import { messageOf } from '../sandbox/programs';
import { pause } from './time';

export type StoredNode = V1Node & { metadata: { name: string; uid: string } };

const LEASES = '/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases';
/** A third of the kubelet's rate, so that a hundred nodes stay cheap. */
const RENEW_MS = 30_000;
const RETRY_MS = 1000;

/** Reports the node Ready, then renews its lease until cancelled. */
export async function keepNodeAlive(api: ApiClient, node: StoredNode, signal: AbortSignal): Promise<void> {
  let reported = false;
  for (let wait = 0; await pause(wait, signal);) {
    try {
      if (!reported)
        await api.patch(`/api/v1/nodes/${node.metadata.name}/status`, { status: statusOf(node) });
      reported = true;
      await renewLease(api, node);
      wait = RENEW_MS;
    } catch (error) {
      console.error(`Node ${node.metadata.name}: ${messageOf(error)}`);
      wait = RETRY_MS;
    }
  }
}

/** Capacity and `nodeInfo` that the Node was created with are kept. */
function statusOf({ metadata, status }: StoredNode): object {
  const now = new Date();
  const condition = (type: string, value: string, reason: string): object => ({
    type,
    status: value,
    reason,
    lastHeartbeatTime: now,
    lastTransitionTime: now,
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
      condition('Ready', 'True', 'KubeletReady'),
    ],
  };
}

async function renewLease(api: ApiClient, { metadata: { name, uid } }: StoredNode): Promise<void> {
  // A Lease's times must have exactly six fractional digits.
  const renewTime = new Date().toISOString().replace('Z', '000Z');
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
