import { operatorManifests } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { scenarioOf, type Scenario } from './builders/scenario';

/** A leader with a light, steady trickle of work, and a standby. Nothing is wrong with it. */
export function soundController(options: OperatorOptions = {}): Scenario {
  const operator = operatorOf(
    {
      namespace: 'certificates',
      name: 'certificate-operator',
      version: '2.8.0',
      replicas: 2,
      logFormat: 'zap-json',
      loops: [{ kind: 'Certificate', owns: ['Secret', 'ConfigMap'], resources: 12 }],
      workers: 2,
      workTime: '300ms',
      resyncPeriod: '6s',
    },
    options,
  );
  return scenarioOf(operator, operatorManifests(operator));
}
