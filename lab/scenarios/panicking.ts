import { operatorDeployment, operatorManifests } from './builders/operator';
import { operatorOf, withArgs, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';

const TRIGGERS = { 'nil-map': '--tenant-quota=acme=20', index: '--upstream=accounts.internal' };

export interface PanickingOptions extends OperatorOptions {
  fault?: keyof typeof TRIGGERS;
}

/** A flag reaches a bug in the application's start-up code. The repair rolls out a revision without it. */
export function panicking({ fault = 'nil-map', ...options }: PanickingOptions = {}): Repairable {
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
  const broken = withArgs(operator, TRIGGERS[fault]);
  return repairableOf(operator, operatorManifests(broken), [operatorDeployment(operator)]);
}
