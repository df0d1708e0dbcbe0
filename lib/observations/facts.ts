/** The few fields of Kubernetes objects that whyz keeps. Times are epoch milliseconds. */

import type { RolloutFact } from './rollout';

/** `Pod` is a static pod, or one with no owner. */
export type WorkloadKind = 'Deployment' | 'DaemonSet' | 'StatefulSet' | 'Pod';

/** `NAMESPACE/KIND/NAME`. */
export type ControllerKey = string;

export function controllerKey(workload: { namespace: string; kind: string; name: string }): ControllerKey {
  return `${workload.namespace}/${workload.kind}/${workload.name}`;
}

/** A port and path on the pod itself. It has no host, so nothing can point whyz elsewhere. */
export interface Endpoint {
  scheme: 'http' | 'https';
  port: number;
  path: string;
}

/** The `whyz/*` annotations, parsed. */
export interface Settings {
  watch?: boolean;
  readyz?: Endpoint;
  metrics?: Endpoint;
  pprof?: Endpoint;
  /** `queue` is null for a limit on every queue. */
  queueLimits?: { queue: string | null; limit: number }[];
  queueGauges?: { depth: string; capacity: string | null }[];
  syncTimeoutMs?: number;
  firstWork?: string;
  /** Findings that the team has accepted. `subject` is null for any. */
  ignore?: { id: string; subject: string | null }[];
}

export interface ConditionFact {
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string | null;
  message: string | null;
  changedAt: number | null;
}

export interface WorkloadFact {
  uid: string;
  namespace: string;
  kind: WorkloadKind;
  name: string;
  createdAt: number | null;
  /** Why whyz takes it for a controller, as short sentences. */
  pickedBecause: string[];
  desired: number;
  ready: number;
  updated: number;
  conditions: ConditionFact[];
  progressDeadlineMs: number | null;
  /** A lone pod has none. */
  rollout?: RolloutFact;
  /** The names in its pod template, in order. A pod may have more, injected at admission. */
  template?: { containers: string[]; initContainers: string[] };
  settings: Settings;
  /** One message for each annotation that could not be read. */
  settingErrors: string[];
}

export interface ProbeFact {
  /** Null for exec, TCP and gRPC probes. */
  http: Endpoint | null;
  initialDelayMs: number;
  periodMs: number;
  timeoutMs: number;
  failureThreshold: number;
}

export interface WaitingState {
  kind: 'waiting';
  reason: string | null;
  message: string | null;
}

export interface RunningState {
  kind: 'running';
  runId: string;
  startedAt: number | null;
}

export interface TerminatedState {
  kind: 'terminated';
  runId: string;
  startedAt: number | null;
  finishedAt: number | null;
  exitCode: number;
  reason: string | null;
  message: string | null;
}

export type ContainerState = WaitingState | RunningState | TerminatedState;

export interface ContainerFact {
  name: string;
  /** `sidecar` is an init container with `restartPolicy: Always`. */
  role: 'main' | 'init' | 'sidecar';
  image: string;
  /** Command and arguments. */
  args: string[];
  ports: { name: string | null; port: number }[];
  probes: { startup: ProbeFact | null; liveness: ProbeFact | null; readiness: ProbeFact | null };
  memoryLimitBytes: number | null;
  /** The host paths that it mounts. */
  hostPaths: string[];
  /** From its security context or its pod's. `user` is null where the image decides. */
  runAs?: { user: number | null; nonRoot: boolean };
  ready: boolean;
  restartCount: number;
  state: ContainerState;
  lastState: TerminatedState | null;
}

export interface PodFact {
  uid: string;
  namespace: string;
  name: string;
  node: string | null;
  ip: string | null;
  hostNetwork: boolean;
  /** Whose process 1 its containers see. */
  pidNamespace?: 'container' | 'pod' | 'node';
  /** It mirrors a static pod, which only a file on its node can change. */
  isStatic?: boolean;
  serviceAccount: string;
  /** The `pod-template-hash` or `controller-revision-hash` label. */
  revision: string | null;
  createdAt: number | null;
  /** Set once deletion was asked for: the time of the request. */
  deletingSince: number | null;
  phase: string;
  reason: string | null;
  message: string | null;
  conditions: ConditionFact[];
  /** Init containers first, in order. */
  containers: ContainerFact[];
  /** The container that the pod is there for, as far as its manifest tells. */
  primaryContainer?: string;
  settings: Settings;
  settingErrors: string[];
}

export interface EventFact {
  uid: string;
  /** `container` comes from the field path. */
  about: { kind: string; name: string; uid: string | null; container: string | null };
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
  count: number;
  firstAt: number | null;
  lastAt: number | null;
}

export interface LeaseFact {
  namespace: string;
  name: string;
  holder: string | null;
  acquiredAt: number | null;
  renewedAt: number | null;
  durationMs: number | null;
}

export interface NodeFact {
  name: string;
  ready: ConditionFact | null;
  zone: string | null;
  architecture: string | null;
  kernel: string | null;
  kubeletVersion: string | null;
  /** How far its clock is ahead of the API server's. Absent when it is right, as far as can be told. */
  clockOffsetMs?: number;
}

/** One run of one container. `id` is its container ID. */
export interface RunRef {
  podUid: string;
  container: string;
  id: string;
}
