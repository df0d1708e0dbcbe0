import type { V1Container } from '@kubernetes/client-node';
import type { Identity } from './scenario';

export type LogFormat = 'zap-json' | 'zap-console' | 'klog' | 'slog' | 'logrus';

/** The built-in kinds that the operator can own, with their API groups. */
export const BUILT_IN_GROUPS = {
  ConfigMap: '',
  Secret: '',
  Service: '',
  ServiceAccount: '',
  Pod: '',
  Deployment: 'apps',
  StatefulSet: 'apps',
  Job: 'batch',
} as const;

export type BuiltInKind = keyof typeof BUILT_IN_GROUPS;

export interface ControlLoop {
  /** Kinds in `controllers/api/v1` are typed (`*v1.Invoice`); any other is watched as unstructured. */
  kind: string;
  owns: BuiltInKind[];
  /** How many custom resources exist before the operator starts. */
  resources: number;
}

/** Durations are written as Go writes them: `20s`, `2m`. */
export interface Operator extends Identity {
  /** Follows the namespace by default, so that scenarios in different namespaces share no definition. */
  group: string;
  loops: ControlLoop[];
  version: string;
  replicas: number;
  logFormat: LogFormat;
  metrics: 'plain' | 'secured' | 'loopback' | 'off';
  pprof: boolean;
  leaderElection: boolean;
  leaseSeconds?: number;
  cacheSyncTimeout?: string;
  workers?: number;
  workTime?: string;
  resyncPeriod?: string;
  /** Caps the restart back-off, which otherwise grows to five minutes. */
  maxBackoff?: string;
  extraArgs: string[];
  annotations?: Record<string, string>;
  podAnnotations?: Record<string, string>;
  /** Replaces fields of the manager container, such as its probes. */
  container?: Partial<V1Container>;
  /** Listed before the manager, and then no annotation says which container is the main one. */
  sidecars?: V1Container[];
}

export type OperatorOptions = Partial<Operator>;

type ScenarioDefaults = OperatorOptions & Pick<Operator, 'namespace' | 'name' | 'loops'>;

/** The caller's options over the scenario's defaults, over those of every operator. */
export function operatorOf(defaults: ScenarioDefaults, options: OperatorOptions): Operator {
  const chosen = { ...defaults, ...options };
  return {
    group: `${chosen.namespace}.example.com`,
    version: '1.4.2',
    replicas: 1,
    logFormat: 'zap-console',
    metrics: 'plain',
    pprof: false,
    leaderElection: true,
    extraArgs: [],
    ...chosen,
  };
}

export function withArgs(operator: Operator, ...args: string[]): Operator {
  return { ...operator, extraArgs: [...operator.extraArgs, ...args] };
}
