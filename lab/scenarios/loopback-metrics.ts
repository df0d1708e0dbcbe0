import { operatorManifests } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { scenarioOf, type Scenario } from './builders/scenario';

/** A sound operator with metrics on 127.0.0.1:8080, which only a port-forward can reach. */
export function loopbackMetrics(options: OperatorOptions = {}): Scenario {
  const operator = operatorOf(
    {
      namespace: 'analytics',
      name: 'report-operator',
      version: '1.2.6',
      logFormat: 'klog',
      metrics: 'loopback',
      loops: [{ kind: 'Report', owns: ['Job'], resources: 8 }],
      workTime: '200ms',
      resyncPeriod: '10s',
    },
    options,
  );
  return scenarioOf(operator, operatorManifests(operator));
}
