import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../../cluster/lab';
import { until } from '../../cluster/wait';
import { allow, grant, READ, serviceAccount } from '../builders/access';
import { nodeAgent, nodePool } from '../builders/node-agent';
import type { LogFormat } from '../builders/operator-options';
import { repairableOf, type Identity, type Repairable } from '../builders/scenario';

export interface LostEventOptions extends Partial<Identity> {
  /** Waits for the API server and for its permission before it reports. */
  fixed?: boolean;
  logFormat?: LogFormat;
  /** Whether `install` waits for the denial and then grants the permission. If not, `repair` grants it. */
  grantLater?: boolean;
  /** The permission is there from the start, so the retry succeeds. */
  retriedOnly?: boolean;
  /** How long the API server's address refuses connections, as Go writes it. */
  apiDelay?: string;
  /** The event broadcaster's delay between tries. The library's own is 10 s. */
  retryPeriod?: string;
}

export interface LostEvent extends Repairable {
  /** The Node that the event is about. */
  node: string;
}

/** A binding's creation time has whole seconds, and must be clearly later than the denial. */
const GRANT_DELAY_MS = 2000;

/** A detector whose one report is refused, then forbidden, then dropped, while its pod stays Ready. */
export function lostEvent(options: LostEventOptions = {}): LostEvent {
  const { namespace = 'node-health', name = 'fault-detector', fixed = false, logFormat = 'klog' } = options;
  const { grantLater = true, retriedOnly = false, apiDelay = '3s', retryPeriod = '4s' } = options;
  const identity = { namespace, name };
  const pool = nodePool(namespace, 1);
  const reporting = grant(identity, 'events', [allow('', ['events'], ['create', 'patch', 'update'])]);
  const args = [
    'detector',
    `--component=${name}`,
    `--api-delay=${apiDelay}`,
    `--retry-period=${retryPeriod}`,
    ...(fixed ? ['--wait-for-api'] : []),
  ];
  const objects = [
    ...pool.nodes,
    serviceAccount(identity),
    ...grant(identity, 'nodes', [allow('', ['nodes'], READ)]),
    ...(retriedOnly ? reporting : []),
    nodeAgent({ ...identity, args, logFormat, version: fixed ? '0.6.4' : '0.6.3' }, pool),
  ];
  const scenario = repairableOf(identity, objects, reporting);

  const install = async (lab: Lab): Promise<void> => {
    await scenario.install(lab);
    if (retriedOnly || !grantLater) return;
    const denial = fixed ? 'Waiting for permission' : 'Server rejected event';
    await until(`${name} to be denied`, async () =>
      (await lab.kubectl(['logs', '-n', namespace, `daemonset/${name}`])).includes(denial),
    );
    await sleep(GRANT_DELAY_MS);
    await scenario.repair(lab);
  };
  return { ...scenario, kind: 'DaemonSet', node: pool.names[0] ?? '', install };
}
