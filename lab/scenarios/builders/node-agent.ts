import type { V1PodSpec, V1Volume } from '@kubernetes/client-node';
import { labNode } from '../../cluster/nodes';
import type { LogFormat } from './operator-options';
import type { Identity, Manifest } from './scenario';
import { daemonSet } from './workload';

const POOL = 'lab.whyz/pool';

/** Nodes that belong to one scenario: tainted, so that only pods with its `placement` land there. */
export interface NodePool {
  names: string[];
  nodes: Manifest[];
  selector: string;
  placement: Partial<V1PodSpec>;
}

export function nodePool(pool: string, size: number, labels: Record<string, string> = {}): NodePool {
  const names = Array.from({ length: size }, (_, index) => `${pool}-node-${index + 1}`);
  return {
    names,
    nodes: names.map((name, index) => ({
      ...labNode(name, { [POOL]: pool, ...labels }),
      apiVersion: 'v1',
      kind: 'Node',
      spec: { podCIDR: `100.96.${index}.0/24`, taints: [{ key: POOL, value: pool, effect: 'NoSchedule' }] },
    })),
    selector: `${POOL}=${pool}`,
    // Every taint, since these pods must also be placed on a node that is not Ready.
    placement: { nodeSelector: { [POOL]: pool }, tolerations: [{ operator: 'Exists' }] },
  };
}

export interface NodeAgent extends Identity {
  /** A subcommand of `controllers/cmd/nodeagent`, and its flags. */
  args: string[];
  logFormat: LogFormat;
  version: string;
  /** Volumes by the path that they are mounted at. */
  mounts?: Record<string, V1Volume>;
}

/** A host-network DaemonSet on the pool, which runs as the service account of its own name. */
export function nodeAgent(agent: NodeAgent, pool: NodePool): Manifest {
  const { namespace, name, mounts = {} } = agent;
  return daemonSet({
    namespace,
    name,
    labels: { 'app.kubernetes.io/name': name },
    serviceAccountName: name,
    podSpec: { ...pool.placement, hostNetwork: true },
    volumes: Object.values(mounts),
    containers: [
      {
        name: 'agent',
        image: `registry.example/${namespace}/${name}:v${agent.version}`,
        command: ['/nodeagent'],
        args: [...agent.args, `--log-format=${agent.logFormat}`],
        env: [{ name: 'NODE_NAME', valueFrom: { fieldRef: { fieldPath: 'spec.nodeName' } } }],
        volumeMounts: Object.entries(mounts).map(([mountPath, volume]) => ({ name: volume.name, mountPath })),
      },
    ],
  });
}
