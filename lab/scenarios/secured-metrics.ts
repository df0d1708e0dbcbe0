import { grant, serviceAccount } from './builders/access';
import { operatorManifests } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { scenarioOf, type Identity, type Scenario } from './builders/scenario';

export interface SecuredMetrics extends Scenario {
  /** A service account that may read `/metrics` and nothing else. */
  metricsReader: Identity;
}

/** A sound operator with a current scaffold's metrics: HTTPS on 8443, for tokens only, in no container port. */
export function securedMetrics(options: OperatorOptions = {}): SecuredMetrics {
  const operator = operatorOf(
    {
      namespace: 'messaging',
      name: 'topic-operator',
      version: '0.41.0',
      metrics: 'secured',
      loops: [{ kind: 'Topic', owns: ['ConfigMap'], resources: 8 }],
      workTime: '200ms',
      resyncPeriod: '10s',
    },
    options,
  );
  const metricsReader = { namespace: operator.namespace, name: 'metrics-reader' };
  const objects = [
    serviceAccount(metricsReader),
    ...grant(metricsReader, 'scrape', [{ nonResourceURLs: ['/metrics'], verbs: ['get'] }]),
    ...operatorManifests(operator),
  ];
  return { ...scenarioOf(operator, objects), metricsReader };
}
