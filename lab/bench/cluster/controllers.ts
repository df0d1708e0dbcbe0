import {
  missingCrd,
  missingPermission,
  oomKilled,
  panicking,
  soundController,
  type OperatorOptions,
  type Scenario,
} from '../../scenarios';
import { operatorAccess, operatorDeployment, operatorResources } from '../../scenarios/builders/operator';
import {
  operatorOf,
  withArgs,
  type LogFormat,
  type Operator,
} from '../../scenarios/builders/operator-options';
import type { Identity, Manifest } from '../../scenarios/builders/scenario';

/** The first sound controller lives here, among a fifth of the ordinary pods. */
export const CROWDED_NAMESPACE = 'team-0000';

export interface Crashing extends Identity {
  /** The id of the cause that whyz must name. */
  cause: string;
}

const FAULTS: [cause: string, scenario: (options: OperatorOptions) => Scenario][] = [
  ['rbac-denied', missingPermission],
  ['crd-missing', missingCrd],
  ['panic', panicking],
  // Without its watch on pods, which would have each restart list them all beside the tool being timed.
  [
    'oom-killed',
    (options) => oomKilled({ loops: [{ kind: 'Image', owns: ['Job'], resources: 8 }], ...options }),
  ],
  // Not a probe's kill: its proof is in events, which the kubelet thins out in a long crash loop.
  [
    'bad-config',
    (options) =>
      soundController({ replicas: 1, extraArgs: ['--watch-filter=team'], maxBackoff: '30s', ...options }),
  ],
];
const LOG_FORMATS: LogFormat[] = ['zap-json', 'zap-console', 'klog', 'slog', 'logrus'];
/** Just short of the 10 MiB at which a log is rotated, in the formats of the last three of 45. */
const LONG_LOG_LINES = 39_500;

/** Each of the five faults in turn, each in a namespace of its own. */
export function crashingControllers(count: number, options: OperatorOptions = {}): (Crashing & Scenario)[] {
  return Array.from({ length: Math.ceil(count / FAULTS.length) }, (_, round) =>
    FAULTS.map(([cause, scenario]) => ({
      // A short lease, so that a restart does not spend its run waiting for its former self.
      ...scenario({ namespace: `${cause}-${round}`, leaseSeconds: 15, ...options }),
      cause,
    })),
  )
    .flat()
    .slice(0, count);
}

/** Idle operators, each in a namespace of its own. The last `longLogs` of them have written 10 MiB. */
export function soundControllers(count: number, longLogs: number): Operator[] {
  return Array.from({ length: count }, (_, index) => {
    const operator = operatorOf(
      {
        namespace: index === 0 ? CROWDED_NAMESPACE : `operator-${index}-system`,
        name: `operator-${index}`,
        group: 'bench.example.com',
        logFormat: LOG_FORMATS[index % LOG_FORMATS.length],
        loops: [{ kind: 'Certificate', owns: ['Secret'], resources: 0 }],
      },
      {},
    );
    return index < count - longLogs ? operator : withArgs(operator, `--log-history=${LONG_LOG_LINES}`);
  });
}

/** They share one definition, which comes first. */
export function soundManifests(operators: Operator[]): Manifest[] {
  return [
    ...operators.slice(0, 1).flatMap((operator) => operatorResources(operator)),
    ...operators.flatMap((operator) => [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: operator.namespace } },
      ...operatorAccess(operator),
      operatorDeployment(operator),
    ]),
  ];
}
