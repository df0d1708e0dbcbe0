import { operatorAccess, operatorDeployment, operatorResources } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';

/** The watched kind that the operator may not list. */
const DENIED = 'Secret';

/** One watched kind may not be listed, so the cache sync times out, over and over. The repair grants it. */
export function missingPermission(options: OperatorOptions = {}): Repairable {
  const operator = operatorOf(
    {
      namespace: 'billing',
      name: 'invoice-operator',
      loops: [
        { kind: 'Invoice', owns: ['ConfigMap', DENIED], resources: 24 },
        { kind: 'Refund', owns: ['Job'], resources: 6 },
      ],
      cacheSyncTimeout: '20s',
      maxBackoff: '30s',
    },
    options,
  );
  if (!operator.loops.some((loop) => loop.owns.includes(DENIED))) {
    throw new Error(`No control loop owns ${DENIED}, so denying it would break nothing.`);
  }
  return repairableOf(
    operator,
    [...operatorAccess(operator, DENIED), ...operatorResources(operator), operatorDeployment(operator)],
    operatorAccess(operator),
  );
}
