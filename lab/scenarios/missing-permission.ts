import { operatorAccess, operatorDeployment, operatorResources } from './builders/operator';
import { operatorOf, type BuiltInKind, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';

export interface MissingPermissionOptions extends OperatorOptions {
  /** The watched kind that the operator may not list. */
  denied?: BuiltInKind;
}

/** One watched kind may not be listed, so the cache sync times out, over and over. The repair grants it. */
export function missingPermission({
  denied = 'Secret',
  ...options
}: MissingPermissionOptions = {}): Repairable {
  const operator = operatorOf(
    {
      namespace: 'billing',
      name: 'invoice-operator',
      loops: [
        { kind: 'Invoice', owns: ['ConfigMap', denied], resources: 24 },
        { kind: 'Refund', owns: ['Job'], resources: 6 },
      ],
      cacheSyncTimeout: '20s',
      maxBackoff: '30s',
    },
    options,
  );
  if (!operator.loops.some((loop) => loop.owns.includes(denied))) {
    throw new Error(`No control loop owns ${denied}, so denying it would break nothing.`);
  }
  return repairableOf(
    operator,
    [...operatorAccess(operator, denied), ...operatorResources(operator), operatorDeployment(operator)],
    operatorAccess(operator),
  );
}
