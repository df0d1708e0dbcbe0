import { CNI_FOLDER, NEEDS_CNI_LABEL } from '../../cluster/nodes';
import { allow, grant, READ, serviceAccount } from '../builders/access';
import { nodeAgent, nodePool, type NodePool } from '../builders/node-agent';
import type { LogFormat } from '../builders/operator-options';
import { scenarioOf, type Identity, type Manifest, type Scenario } from '../builders/scenario';
import { deployment } from '../builders/workload';

export interface IdleTickOptions extends Partial<Identity> {
  /** Waits for the cache before the first pass. */
  fixed?: boolean;
  logFormat?: LogFormat;
  /** The time between passes, as Go writes it. */
  period?: string;
  /** Names of one-pod Deployments that need the pod network. */
  waiters?: string[];
}

export interface IdleTick extends Scenario {
  node: string;
  waiters: string[];
  /** Another agent on the node, which syncs and then has nothing to do. */
  bystander: Pick<Scenario, 'namespace' | 'kind' | 'name'>;
}

/** A network agent whose first pass comes before its cache has synced, so its Node waits a whole period. */
export function idleTick(options: IdleTickOptions = {}): IdleTick {
  const { namespace = 'pod-network', name = 'meshnet', fixed = false, logFormat = 'klog' } = options;
  const { period = '10s', waiters = ['cluster-dns', 'storefront', 'image-cache'] } = options;
  const identity = { namespace, name };
  const bystander = { namespace, kind: 'DaemonSet', name: 'service-proxy' } as const;
  const pool = nodePool(namespace, 1, { [NEEDS_CNI_LABEL]: 'true' });
  const args = [
    'network',
    `--network-name=${name}`,
    `--node-selector=${pool.selector}`,
    `--period=${period}`,
    ...(fixed ? ['--wait-for-cache'] : []),
  ];
  const mounts = { [CNI_FOLDER]: { name: 'cni-config', hostPath: { path: CNI_FOLDER } } };
  const lock = { name: 'xtables-lock', hostPath: { path: '/run/xtables.lock', type: 'FileOrCreate' } };

  const scenario = scenarioOf(identity, [
    ...pool.nodes,
    serviceAccount(identity),
    ...grant(identity, 'nodes', [allow('', ['nodes'], READ)]),
    serviceAccount(bystander),
    ...grant(bystander, 'services', [allow('', ['services'], READ)]),
    ...waiters.map((waiter) => application({ namespace, name: waiter }, pool)),
    nodeAgent(
      {
        ...bystander,
        args: ['proxy', `--namespace=${namespace}`],
        logFormat,
        version: '1.9.0',
        mounts: { [lock.hostPath.path]: lock },
      },
      pool,
    ),
    nodeAgent({ ...identity, args, logFormat, version: fixed ? '0.8.2' : '0.8.1', mounts }, pool),
  ]);
  return { ...scenario, kind: 'DaemonSet', node: pool.names[0] ?? '', waiters, bystander };
}

function application({ namespace, name }: Identity, pool: NodePool): Manifest {
  return deployment({
    namespace,
    name,
    labels: { 'app.kubernetes.io/name': name },
    podSpec: pool.placement,
    containers: [{ name, image: `registry.example/${namespace}/${name}:v2.1.0`, command: ['/webapp'] }],
  });
}
