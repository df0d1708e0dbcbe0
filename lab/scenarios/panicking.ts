import { operatorDeployment, operatorManifests } from './builders/operator';
import { operatorOf, withArgs, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';

/** A flag reaches a bug in the application's start-up code. The repair rolls out a revision without it. */
export function panicking(options: OperatorOptions = {}): Repairable {
  const operator = operatorOf(
    {
      namespace: 'tenancy',
      name: 'tenant-controller',
      version: '3.1.0',
      logFormat: 'klog',
      loops: [{ kind: 'Tenant', owns: ['ServiceAccount'], resources: 4 }],
      maxBackoff: '30s',
    },
    options,
  );
  const broken = withArgs(operator, '--tenant-quota=acme=20');
  return repairableOf(operator, operatorManifests(broken), [operatorDeployment(operator)]);
}
