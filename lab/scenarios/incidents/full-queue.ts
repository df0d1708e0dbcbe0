import type { V1Container } from '@kubernetes/client-node';
import { allow, grant } from '../builders/access';
import { operatorDeployment, operatorManifests, PROBE_PORT } from '../builders/operator';
import { daemonFleet, type DaemonFleet } from '../builders/operator-fleet';
import { operatorOf, withArgs, type OperatorOptions } from '../builders/operator-options';
import { repairableOf, type Repairable } from '../builders/scenario';
import { httpProbe } from '../builders/workload';

export { daemonFleet, type DaemonFleet };

export interface FullQueueOptions extends OperatorOptions {
  /** The consumer starts first. */
  fixed?: boolean;
  /**
   * What answers while it is blocked before the manager starts. With `ready` it blocks in a reconcile
   * instead, so the probes pass.
   */
  visibility?: 'gauges' | 'pprof' | 'none' | 'ready';
  /** What the `ready` form serves besides the standard workqueue metrics. */
  readyWith?: 'gauges' | 'pprof';
  /** The gauges are this with `_length` and `_capacity`. */
  gaugePrefix?: string;
  /** False leaves out `whyz/queue-gauges`, for declaring the gauges with `--config`. */
  annotated?: boolean;
  kind?: string;
  capacity?: number;
  /** How long its API calls take to fill the queue. The liveness probe gives up after about 20 s. */
  fillSeconds?: number;
  /** One that the caller installs and removes. By default it has its own, one node larger than the queue. */
  fleet?: DaemonFleet;
}

/** An initial sync that queues one pod per node before anything reads the queue. The repair swaps the order. */
export function fullQueue(options: FullQueueOptions = {}): Repairable {
  const {
    fixed = false,
    visibility = 'gauges',
    readyWith = 'gauges',
    gaugePrefix = 'daemon_queue',
    annotated = true,
    kind = 'Route',
    capacity = 100,
    fillSeconds = 6,
    fleet: sharedFleet,
    ...rest
  } = options;
  const exposed = visibility === 'ready' ? readyWith : visibility;
  const liveness = { initialDelaySeconds: 8, periodSeconds: 4, failureThreshold: 4 };
  const base = operatorOf(
    {
      namespace: 'fabric',
      name: 'link-operator',
      version: '1.0.2',
      loops: [{ kind, owns: ['ConfigMap'], resources: 3 }],
      pprof: exposed === 'pprof',
      maxBackoff: '10s',
      sidecars: [statusPage()],
      container: {
        livenessProbe: httpProbe('/healthz', PROBE_PORT, liveness),
        readinessProbe: httpProbe('/readyz', PROBE_PORT, { initialDelaySeconds: 2, periodSeconds: 5 }),
      },
    },
    rest,
  );
  if (exposed === 'gauges' && annotated) {
    const gauges = `${gaugePrefix}_length/${gaugePrefix}_capacity`;
    base.annotations = { ...base.annotations, 'whyz/queue-gauges': gauges };
  }
  const fleet = sharedFleet ?? daemonFleet(`${base.namespace}-hosts`, capacity + 1);
  const broken = withArgs(
    base,
    `--watch-namespace=${base.namespace}`,
    `--daemon-namespace=${fleet.namespace}`,
    `--daemon-buffer=${capacity}`,
    `--daemon-qps=${(capacity / fillSeconds).toFixed(1)}`,
    ...(exposed === 'gauges' ? [`--daemon-gauges=${gaugePrefix}`] : []),
    ...VISIBILITY_ARGS[visibility],
  );
  const repaired = withArgs({ ...broken, version: '1.0.3' }, '--daemon-consumer-first');
  const scenario = repairableOf(
    base,
    [
      ...grant(base, 'daemons', [allow('', ['pods'], ['list']), allow('', ['nodes'], ['get'])]),
      ...operatorManifests(fixed ? repaired : broken),
    ],
    [operatorDeployment(repaired)],
  );
  if (sharedFleet) return scenario;
  return {
    ...scenario,
    install: (lab) => fleet.install(lab).then(() => scenario.install(lab)),
    remove: (lab) => scenario.remove(lab).then(() => fleet.remove(lab)),
  };
}

const VISIBILITY_ARGS = {
  gauges: ['--early-metrics'],
  pprof: ['--early-pprof'],
  none: [],
  ready: ['--daemon-sync-in-reconcile'],
};

function statusPage(): V1Container {
  return {
    name: 'status-page',
    image: 'registry.example/tools/status-page:v0.8.0',
    command: ['/webapp'],
    args: ['--listen=:9000'],
    ports: [{ name: 'http', containerPort: 9000 }],
    readinessProbe: httpProbe('/readyz', 'http', { periodSeconds: 5 }),
  };
}
