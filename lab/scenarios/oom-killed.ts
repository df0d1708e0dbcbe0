import { operatorDeployment, operatorManifests } from './builders/operator';
import { operatorOf, type OperatorOptions } from './builders/operator-options';
import { repairableOf, type Repairable } from './builders/scenario';

/** A real process whose OOM kill is scripted, as the lab enforces no limits. The repair raises the limit. */
export function oomKilled(options: OperatorOptions = {}): Repairable {
  const operator = operatorOf(
    {
      namespace: 'security',
      name: 'image-scanner',
      version: '0.22.4',
      logFormat: 'zap-json',
      loops: [{ kind: 'Image', owns: ['Pod', 'Job'], resources: 8 }],
      // With an election, each restart would be killed while still waiting for its former self's lease.
      leaderElection: false,
      maxBackoff: '30s',
    },
    options,
  );
  const podAnnotations = { ...operator.podAnnotations, 'lab.whyz/oom-after': '3s' };
  const resources = { requests: { cpu: '10m', memory: '64Mi' }, limits: { cpu: '500m', memory: '512Mi' } };
  return repairableOf(operator, operatorManifests({ ...operator, podAnnotations }), [
    operatorDeployment({ ...operator, container: { ...operator.container, resources } }),
  ]);
}
