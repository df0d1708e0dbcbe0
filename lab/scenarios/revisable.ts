import type { V1DeploymentSpec, V1PodSpec } from '@kubernetes/client-node';
import type { Lab } from '../cluster/lab';
import { operatorAccess, operatorDeployment, operatorResources, PROBE_PORT } from './builders/operator';
import { operatorOf, type Operator, type OperatorOptions } from './builders/operator-options';
import { scenarioOf, type Manifest, type Scenario } from './builders/scenario';
import { httpProbe } from './builders/workload';

export interface RevisableOptions extends OperatorOptions {
  kind: 'Deployment' | 'DaemonSet' | 'StatefulSet';
  namespace: string;
  /** Further fields of the workload's spec, such as its strategy. */
  spec?: object;
  podSpec?: Partial<V1PodSpec>;
  /** Installed before the workload, and removed with it. */
  objects?: Manifest[];
}

export interface Revisable extends Omit<Scenario, 'kind'> {
  kind: RevisableOptions['kind'];
  /** Applies the first revision with these differences. */
  revise(lab: Lab, changes: OperatorOptions & Pick<RevisableOptions, 'spec'>): Promise<void>;
}

/** A sound operator that is quick to be Ready, as any kind of workload, for rollouts to start from. */
export function revisable({ kind, spec, podSpec, objects = [], ...options }: RevisableOptions): Revisable {
  const first = operatorOf(
    {
      namespace: options.namespace,
      name: 'tenant-controller',
      version: '3.0.0',
      loops: [{ kind: 'Tenant', owns: ['ConfigMap'], resources: 2 }],
      leaderElection: false,
      maxBackoff: '10s',
    },
    options,
  );
  const workload = (operator: Operator, further = spec): Manifest => {
    const container = {
      readinessProbe: httpProbe('/readyz', PROBE_PORT, { periodSeconds: 1 }),
      ...operator.container,
    };
    const manifest = operatorDeployment({ ...operator, container });
    const { replicas, selector, template } = manifest.spec as V1DeploymentSpec;
    return {
      ...manifest,
      kind,
      spec: {
        ...(kind !== 'DaemonSet' && { replicas }),
        ...(kind === 'StatefulSet' && { serviceName: operator.name }),
        selector,
        template: { ...template, spec: { ...template.spec, ...podSpec } },
        ...further,
      },
    };
  };
  return {
    ...scenarioOf(first, [
      ...operatorAccess(first),
      ...operatorResources(first),
      ...objects,
      workload(first),
    ]),
    kind,
    revise: (lab, { spec: further, ...changes }) => lab.apply([workload({ ...first, ...changes }, further)]),
  };
}
