import { allow, grant } from './builders/access';
import { operatorManifests } from './builders/operator';
import { operatorOf, withArgs, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';
import { configMap } from './builders/workload';

const CONFIG_MAP = 'edge-routes';

/** Runs but is never Ready: a named check needs a ConfigMap that is missing. The repair creates it. */
export function failingCheck(options: OperatorOptions = {}): Repairable {
  const operator = operatorOf(
    {
      namespace: 'edge',
      name: 'route-controller',
      version: '0.9.3',
      logFormat: 'logrus',
      loops: [{ kind: 'Route', owns: ['Service'], resources: 6 }],
    },
    options,
  );
  const { namespace } = operator;
  return repairableOf(
    operator,
    [
      ...grant(operator, 'settings', [allow('', ['configmaps'], ['get'])], namespace),
      ...operatorManifests(withArgs(operator, `--require-configmap=routing-table=${CONFIG_MAP}`)),
    ],
    [configMap({ namespace, name: CONFIG_MAP }, { default: 'storefront' })],
  );
}
