import { operatorDeployment, operatorManifests, PROBE_PORT } from './builders/operator';
import { operatorOf, withArgs, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';
import { httpProbe } from './builders/workload';

/** How long the start takes. The liveness probe gives up after about 12 s. */
const START_SECONDS = 25;

/** A slow start that logs its progress, cut short by the liveness probe. The repair adds a startup probe. */
export function probeKilled(options: OperatorOptions = {}): Repairable {
  const timing = { initialDelaySeconds: 3, periodSeconds: 3, failureThreshold: 3 };
  const operator = withArgs(
    operatorOf(
      {
        namespace: 'search',
        name: 'index-operator',
        version: '5.0.1',
        loops: [{ kind: 'SearchIndex', owns: ['StatefulSet'], resources: 3 }],
        maxBackoff: '30s',
        container: { livenessProbe: httpProbe('/healthz', PROBE_PORT, timing) },
      },
      options,
    ),
    `--preload-segments=${START_SECONDS}`,
  );
  const startupProbe = httpProbe('/healthz', PROBE_PORT, {
    periodSeconds: 2,
    failureThreshold: 2 * START_SECONDS,
  });
  return repairableOf(operator, operatorManifests(operator), [
    operatorDeployment({ ...operator, container: { ...operator.container, startupProbe } }),
  ]);
}
