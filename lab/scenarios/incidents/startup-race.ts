import { allow, grant, READ, serviceAccount } from '../builders/access';
import { nodeAgent, nodePool } from '../builders/node-agent';
import type { LogFormat } from '../builders/operator-options';
import { scenarioOf, type Identity, type Manifest, type Scenario } from '../builders/scenario';
import { configMap } from '../builders/workload';

export interface StartupRaceOptions extends Partial<Identity> {
  /** Starts the event queue after allocation. */
  fixed?: boolean;
  logFormat?: LogFormat;
  /** One pod runs on each. */
  nodes?: number;
  /** How many of the nodes have no reserved address. A new pod there is slow to allocate, and loses the race. */
  coldNodes?: number;
}

export interface StartupRace extends Scenario {
  nodes: string[];
  coldNodes: string[];
}

/** A policy agent that panics if an event beats its address allocation. A restart finds the address saved. */
export function startupRace(options: StartupRaceOptions = {}): StartupRace {
  const { namespace = 'net-policy', name = 'policy-agent', fixed = false, logFormat = 'logrus' } = options;
  const { nodes = 5, coldNodes = 2 } = options;
  const identity = { namespace, name };
  const pool = nodePool(namespace, nodes);
  const reserved = pool.names.slice(coldNodes).map((node, index) => [node, `100.65.${index}.1`] as const);
  const reservations = { namespace, name: `${name}-reservations` };
  const args = [
    'policy',
    `--namespace=${namespace}`,
    '--settle-time=4s',
    ...(fixed ? ['--allocate-first'] : []),
  ];
  const mounts = {
    '/etc/reservations': { name: 'reservations', configMap: { name: reservations.name } },
    '/var/lib/agent': { name: 'state', emptyDir: {} },
  };

  const scenario = scenarioOf(identity, [
    ...pool.nodes,
    serviceAccount(identity),
    ...grant(identity, 'policies', [allow('networking.k8s.io', ['networkpolicies'], READ)]),
    configMap(reservations, Object.fromEntries(reserved)),
    denyIngress(namespace),
    nodeAgent({ ...identity, args, logFormat, version: fixed ? '1.9.1' : '1.9.0', mounts }, pool),
  ]);
  return { ...scenario, kind: 'DaemonSet', nodes: pool.names, coldNodes: pool.names.slice(0, coldNodes) };
}

function denyIngress(namespace: string): Manifest {
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { namespace, name: 'deny-ingress' },
    spec: { podSelector: {}, policyTypes: ['Ingress'] },
  };
}
