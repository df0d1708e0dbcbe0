import type { Lab } from '../../cluster/lab';
import { allow, grant, READ } from '../builders/access';
import { customResourceDefinition, customResources, plural } from '../builders/custom-resources';
import { operatorAccess, operatorDeployment, PROBE_PORT } from '../builders/operator';
import { createAll } from '../builders/operator-bulk';
import { operatorOf, withArgs, type Operator, type OperatorOptions } from '../builders/operator-options';
import { applyInOrder, scenarioOf, type Manifest, type Repairable } from '../builders/scenario';
import { httpProbe } from '../builders/workload';

/** Shares of the cache-sync timeout that the new revision's sync needs. */
const TOO_SLOW = 1.7;
const NEARLY_TOO_SLOW = 0.83;
/** A little under what one resource takes on the wire, so that a slow list errs on the slow side. */
const RESOURCE_BYTES = 450;

export interface SlowHandlerOptions extends Omit<OperatorOptions, 'loops' | 'cacheSyncTimeout'> {
  /** The new revision has indexed lookups and warm standbys, and is Ready only once it is warm. */
  fixed?: boolean;
  /** The handler is slow, but the sync ends just in time. */
  justInTime?: boolean;
  /** Or the share of the timeout that it needs. */
  syncShare?: number;
  /** The handler is sound, and it is the list of custom resources that arrives too slowly. */
  slowList?: boolean;
  /** One of the typed kinds in `controllers/api/v1`. */
  kind?: string;
  resources?: number;
  /** The kind whose handler scans the custom resources, and how many of it exist. */
  watched?: 'ConfigMap' | 'Secret' | 'ServiceAccount';
  watchedObjects?: number;
  timeoutSeconds?: number;
}

export interface SlowHandler extends Repairable {
  /** Waits until the old revision is available, then starts the rolling update. */
  rollOut(lab: Lab): Promise<void>;
}

/**
 * A sound operator whose next revision adds a handler that scans every custom resource for each object.
 * The new replicas are Ready as standbys, so the old ones go before any has tried to sync.
 * The repair rolls out the fixed revision.
 */
export function slowHandler(options: SlowHandlerOptions = {}): SlowHandler {
  const {
    fixed = false,
    justInTime = false,
    syncShare = justInTime ? NEARLY_TOO_SLOW : TOO_SLOW,
    slowList = false,
    kind = 'SearchIndex',
    resources = 1000,
    watched = 'ConfigMap',
    watchedObjects = 500,
    timeoutSeconds = 15,
    ...rest
  } = options;
  const base = operatorOf(
    {
      namespace: 'databases',
      name: 'cluster-operator',
      version: '0.30.2',
      replicas: 2,
      logFormat: 'zap-json',
      loops: [{ kind, owns: ['StatefulSet', 'Service'], resources }],
      // A sound rollout must stop both old pods within one lease, or the second takes it and drops it.
      leaseSeconds: fixed ? 10 : 4,
      cacheSyncTimeout: `${timeoutSeconds}s`,
      workers: 4,
      workTime: '5ms',
      maxBackoff: '10s',
      container: {
        readinessProbe: httpProbe('/readyz', PROBE_PORT, { initialDelaySeconds: 1, periodSeconds: 2 }),
        resources: { requests: { cpu: '10m', memory: '64Mi' }, limits: { cpu: '100m', memory: '128Mi' } },
      },
    },
    rest,
  );
  const { namespace, name, group } = base;
  const old = withArgs(base, `--watch-namespace=${namespace}`, '--read-only');

  const syncSeconds = timeoutSeconds * syncShare;
  // The fixed revision runs under the same limit: it only reads less.
  const scanRate = Math.round((resources * watchedObjects) / syncSeconds);
  const revision = (version: string, ...args: string[]): Operator =>
    withArgs({ ...old, version }, `--watch-referenced=${watched}`, `--scan-rate=${scanRate}`, ...args);
  const throttle = `--throttle=${plural(kind)}=${Math.round((resources * RESOURCE_BYTES) / syncSeconds)}`;
  const broken = slowList ? withArgs({ ...old, version: '0.31.0' }, throttle) : revision('0.31.0');
  const repaired = revision('0.31.1', '--index-references', '--warm-standby');

  const groundwork = [
    ...operatorAccess(old),
    ...grant(old, 'references', [allow('', [plural(watched)], READ)]),
    customResourceDefinition(group, kind),
  ];
  const scenario = scenarioOf(old, groundwork, [operatorDeployment(old)]);
  const settingsName = (index: number): string => `settings-${(index % watchedObjects) + 1}`;
  const bulk: Manifest[] = [
    ...Array.from({ length: watchedObjects }, (_, index) => ({
      apiVersion: 'v1',
      kind: watched,
      metadata: { namespace, name: settingsName(index) },
    })),
    ...customResources(group, kind, namespace, resources).map((resource, index) => ({
      ...resource,
      spec: { configRef: settingsName(index) },
    })),
  ];
  return {
    ...scenario,
    async install(lab): Promise<void> {
      await scenario.install(lab);
      await createAll(bulk);
      await lab.apply([operatorDeployment(old)]);
    },
    async rollOut(lab): Promise<void> {
      await lab.kubectl(['rollout', 'status', '-n', namespace, `deployment/${name}`, '--timeout=120s']);
      await lab.apply([operatorDeployment(fixed ? repaired : broken)]);
    },
    repair: (lab) => applyInOrder(lab, [operatorDeployment(repaired)]),
  };
}
