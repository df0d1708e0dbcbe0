import { binding } from './builders/access';
import { operatorManifests } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { scenarioOf, type Scenario } from './builders/scenario';

/** A sound operator with an older scaffold's metrics: on loopback, behind a sidecar that checks tokens. */
export function proxiedMetrics(options: OperatorOptions = {}): Scenario {
  const proxy = {
    name: 'kube-rbac-proxy',
    image: 'registry.example/rbac-proxy:v1',
    command: ['/rbac-proxy'],
    args: ['--secure-listen-address=0.0.0.0:8443', '--upstream=http://127.0.0.1:8080/'],
    ports: [{ name: 'https', containerPort: 8443 }],
  };
  const operator = operatorOf(
    {
      namespace: 'reporting',
      name: 'report-operator',
      metrics: 'loopback',
      sidecars: [proxy],
      loops: [{ kind: 'Report', owns: [], resources: 8 }],
      workTime: '200ms',
      resyncPeriod: '10s',
    },
    options,
  );
  return scenarioOf(operator, [binding(operator, 'system:auth-delegator'), ...operatorManifests(operator)]);
}
