import { ApiClient } from '../../cluster/api';
import type { Lab } from '../../cluster/lab';
import { labNode } from '../../cluster/nodes';
import { until } from '../../cluster/wait';
import { createAll } from './operator-bulk';
import type { Manifest } from './scenario';
import { daemonSet } from './workload';

const FLEET = 'lab.whyz/fleet';
const DAEMON = 'link-daemon';

/** Nodes that take only their own daemon pod. Several operators can track one fleet. */
export interface DaemonFleet {
  /** Holds the daemon pods and nothing else. The nodes are named after it. */
  namespace: string;
  nodes: number;
  /** Resolves once every node has its pod. */
  install(lab: Lab): Promise<void>;
  remove(lab: Lab): Promise<void>;
}

export function daemonFleet(namespace: string, nodes: number = 101): DaemonFleet {
  const space: Manifest = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
  const members = Array.from({ length: nodes }, (_, index) => member(namespace, index + 1, nodes));
  return {
    namespace,
    nodes,
    async install(lab): Promise<void> {
      await lab.apply([space]);
      await createAll([...members, daemons(namespace)]);
      const api = new ApiClient();
      const path = `/apis/apps/v1/namespaces/${namespace}/daemonsets/${DAEMON}`;
      await until(`a daemon pod on each of ${nodes} nodes`, async () => {
        const { status } = await api.get<{ status: { numberReady: number } }>(path);
        return status.numberReady === nodes;
      });
    },
    async remove(lab): Promise<void> {
      await lab.remove([space]);
      await new ApiClient().text('DELETE', `/api/v1/nodes?labelSelector=${FLEET}%3D${namespace}`);
    },
  };
}

/** The fleet's taint keeps other pods away. The last node also has the taint that the incident blamed at first. */
function member(fleet: string, number: number, of: number): Manifest {
  const taints = [
    { key: FLEET, value: fleet, effect: 'NoSchedule' },
    ...(number === of ? [{ key: 'example.com/maintenance', effect: 'NoSchedule' }] : []),
  ];
  const { metadata } = labNode(`${fleet}-${String(number).padStart(3, '0')}`, { [FLEET]: fleet });
  return { apiVersion: 'v1', kind: 'Node', metadata, spec: { taints } };
}

function daemons(namespace: string): Manifest {
  return daemonSet({
    namespace,
    name: DAEMON,
    labels: { 'app.kubernetes.io/name': DAEMON },
    podAnnotations: { 'lab.whyz/scripted': 'true' },
    podSpec: {
      nodeSelector: { [FLEET]: namespace },
      tolerations: [{ operator: 'Exists' }],
      automountServiceAccountToken: false,
    },
    containers: [{ name: 'daemon', image: `registry.example/${namespace}/${DAEMON}:v1.0.2` }],
  });
}
