import { operatorAccess, operatorDeployment, operatorResources } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';

/** The first loop's kind is not installed, so the cache sync times out. The repair installs it. */
export function missingCrd(options: OperatorOptions = {}): Repairable {
  const operator = operatorOf(
    {
      namespace: 'storage',
      name: 'backup-operator',
      version: '0.12.0',
      logFormat: 'zap-json',
      loops: [{ kind: 'Backup', owns: ['Job', 'ConfigMap'], resources: 5 }],
      cacheSyncTimeout: '20s',
      maxBackoff: '30s',
    },
    options,
  );
  const present = operatorResources(operator, operator.loops.slice(1));
  return repairableOf(
    operator,
    [...operatorAccess(operator), ...present, operatorDeployment(operator)],
    operatorResources(operator, operator.loops.slice(0, 1)),
  );
}
