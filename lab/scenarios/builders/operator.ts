import { allow, grant, leaderElectionGrant, READ, serviceAccount } from './access';
import { customResourceDefinition, customResources, plural } from './custom-resources';
import { BUILT_IN_GROUPS, type BuiltInKind, type ControlLoop, type Operator } from './operator-options';
import type { Manifest } from './scenario';
import { deployment, httpProbe } from './workload';

export const PROBE_PORT = 8081;

const METRICS_ARGS: Record<Operator['metrics'], string[]> = {
  plain: ['--metrics-bind-address=:8080', '--metrics-secure=false'],
  loopback: ['--metrics-bind-address=127.0.0.1:8080', '--metrics-secure=false'],
  secured: ['--metrics-bind-address=:8443'],
  off: [],
};

/** Everything that a working operator needs, with the Deployment last so that its work is waiting. */
export function operatorManifests(operator: Operator): Manifest[] {
  return [...operatorAccess(operator), ...operatorResources(operator), operatorDeployment(operator)];
}

/** The definitions and custom resources of the given loops. */
export function operatorResources(operator: Operator, loops: ControlLoop[] = operator.loops): Manifest[] {
  return loops.flatMap(({ kind, resources }) => [
    customResourceDefinition(operator.group, kind),
    ...customResources(operator.group, kind, operator.namespace, resources),
  ]);
}

/** The service account and its grants, less any on the `withheld` kind. */
export function operatorAccess(operator: Operator, withheld?: BuiltInKind): Manifest[] {
  const custom = operator.loops.map((loop) => plural(loop.kind));
  const statuses = custom.map((resource) => `${resource}/status`);
  const owned = [...new Set(operator.loops.flatMap((loop) => loop.owns))].filter((kind) => kind !== withheld);
  const reviews = [
    allow('authentication.k8s.io', ['tokenreviews'], ['create']),
    allow('authorization.k8s.io', ['subjectaccessreviews'], ['create']),
  ];
  return [
    serviceAccount(operator),
    ...grant(operator, 'manager', [
      allow(operator.group, custom, READ),
      allow(operator.group, statuses, ['get', 'update', 'patch']),
      ...owned.map((kind) => allow(BUILT_IN_GROUPS[kind], [plural(kind)], READ)),
    ]),
    ...(operator.leaderElection ? leaderElectionGrant(operator) : []),
    ...(operator.metrics === 'secured' ? grant(operator, 'metrics-auth', reviews) : []),
  ];
}

/** Labels, probes and limits are those of a kubebuilder scaffold. */
export function operatorDeployment(operator: Operator): Manifest {
  const { namespace, name, replicas, annotations, maxBackoff, sidecars = [] } = operator;
  return deployment({
    namespace,
    name,
    replicas,
    annotations,
    serviceAccountName: name,
    labels: { 'control-plane': 'controller-manager', 'app.kubernetes.io/name': name },
    podAnnotations: {
      ...(sidecars.length > 0 ? {} : { 'kubectl.kubernetes.io/default-container': 'manager' }),
      ...(maxBackoff === undefined ? {} : { 'lab.whyz/max-backoff': maxBackoff }),
      ...operator.podAnnotations,
    },
    containers: [
      ...sidecars,
      {
        name: 'manager',
        image: `registry.example/${namespace}/${name}:v${operator.version}`,
        command: ['/operator'],
        args: operatorArgs(operator),
        env: [{ name: 'POD_NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } }],
        ports: operator.metrics === 'plain' ? [{ name: 'metrics', containerPort: 8080 }] : [],
        livenessProbe: httpProbe('/healthz', PROBE_PORT, { initialDelaySeconds: 15, periodSeconds: 20 }),
        readinessProbe: httpProbe('/readyz', PROBE_PORT, { initialDelaySeconds: 5, periodSeconds: 10 }),
        resources: { requests: { cpu: '10m', memory: '64Mi' }, limits: { cpu: '500m', memory: '128Mi' } },
        ...operator.container,
      },
    ],
  });
}

function operatorArgs(operator: Operator): string[] {
  return [
    `--health-probe-bind-address=:${PROBE_PORT}`,
    ...METRICS_ARGS[operator.metrics],
    ...(operator.pprof ? ['--pprof-bind-address=:8082'] : []),
    ...(operator.leaderElection ? electionArgs(operator) : []),
    `--log-format=${operator.logFormat}`,
    `--api-group=${operator.group}`,
    ...operator.loops.map(
      ({ kind, owns }) => `--reconcile=${kind}${owns.length > 0 ? `:${owns.join()}` : ''}`,
    ),
    ...flag('cache-sync-timeout', operator.cacheSyncTimeout),
    ...flag('max-concurrent-reconciles', operator.workers),
    ...flag('work-time', operator.workTime),
    ...flag('resync-period', operator.resyncPeriod),
    ...operator.extraArgs,
  ];
}

function electionArgs({ name, group, leaseSeconds }: Operator): string[] {
  const args = ['--leader-elect', `--leader-election-id=${name}.${group}`];
  if (leaseSeconds === undefined) return args;
  // The library's defaults stand as 15 to 10 to 2.
  const share = (fifteenths: number): string => `${Math.round((leaseSeconds * 1000 * fifteenths) / 15)}ms`;
  return [
    ...args,
    `--leader-elect-lease-duration=${leaseSeconds}s`,
    `--leader-elect-renew-deadline=${share(10)}`,
    `--leader-elect-retry-period=${share(2)}`,
  ];
}

function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${value}`];
}
