/** The few fields of Kubernetes objects that whyz keeps. */
import * as z from 'zod';
import { maybeNumber, maybeText, maybeTime, texts } from './common';
import { rollout } from './rollout';

/** A port and path on the pod itself. It has no host, so nothing can point whyz elsewhere. */
const endpoint = z.object({ scheme: z.enum(['http', 'https']), port: z.number(), path: z.string() });

/** The `whyz/*` annotations, parsed. */
export const settings = z
  .object({
    watch: z.boolean(),
    readyz: endpoint,
    metrics: endpoint,
    pprof: endpoint,
    /** `queue` is null for a limit on every queue. */
    queueLimits: z.array(z.object({ queue: maybeText, limit: z.number() })),
    queueGauges: z.array(z.object({ depth: z.string(), capacity: maybeText })),
    syncTimeoutMs: z.number(),
    firstWork: z.string(),
    /** Findings that the team has accepted. `subject` is null for any. */
    ignore: z.array(z.object({ id: z.string(), subject: maybeText })),
  })
  .partial();

const condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: maybeText,
  message: maybeText,
  changedAt: maybeTime,
});

export const workload = z.object({
  uid: z.string(),
  namespace: z.string(),
  /** One of `lib/kube/kinds`, or `Pod` for a static pod or one with no owner. */
  kind: z.string(),
  name: z.string(),
  createdAt: maybeTime,
  /** Why whyz takes it for a controller, as short sentences. */
  pickedBecause: texts,
  desired: z.number(),
  ready: z.number(),
  updated: z.number(),
  conditions: z.array(condition),
  progressDeadlineMs: maybeNumber,
  rollout: rollout.optional(),
  /** The names in its pod template, in order. A pod may have more, injected at admission. */
  template: z.object({ containers: texts, initContainers: texts }).optional(),
  settings,
  /** One message for each annotation that could not be read. */
  settingErrors: texts,
});

const probe = z.object({
  /** Null for exec, TCP and gRPC probes. */
  http: endpoint.nullable(),
  initialDelayMs: z.number(),
  periodMs: z.number(),
  timeoutMs: z.number(),
  failureThreshold: z.number(),
});

const waiting = z.object({ kind: z.literal('waiting'), reason: maybeText, message: maybeText });
const running = z.object({ kind: z.literal('running'), runId: z.string(), startedAt: maybeTime });
const terminated = running.extend({
  kind: z.literal('terminated'),
  finishedAt: maybeTime,
  exitCode: z.number(),
  reason: maybeText,
  message: maybeText,
});

export const container = z.object({
  name: z.string(),
  /** `sidecar` is an init container with `restartPolicy: Always`. */
  role: z.enum(['main', 'init', 'sidecar']),
  image: z.string(),
  /** Command and arguments. */
  args: texts,
  ports: z.array(z.object({ name: maybeText, port: z.number() })),
  probes: z.object({ startup: probe.nullable(), liveness: probe.nullable(), readiness: probe.nullable() }),
  memoryLimitBytes: maybeNumber,
  hostPaths: texts,
  /** From its security context or its pod's. `user` is null where the image decides. */
  runAs: z.object({ user: maybeNumber, nonRoot: z.boolean() }).optional(),
  ready: z.boolean(),
  restartCount: z.number(),
  state: z.discriminatedUnion('kind', [waiting, running, terminated]),
  lastState: terminated.nullable(),
});

export const pod = z.object({
  uid: z.string(),
  namespace: z.string(),
  name: z.string(),
  node: maybeText,
  ip: maybeText,
  hostNetwork: z.boolean(),
  /** Whose process 1 its containers see. */
  pidNamespace: z.enum(['container', 'pod', 'node']).optional(),
  /** It mirrors a static pod, which only a file on its node can change. */
  isStatic: z.boolean().optional(),
  serviceAccount: z.string(),
  /** The `pod-template-hash` or `controller-revision-hash` label. */
  revision: maybeText,
  createdAt: maybeTime,
  /** The time at which deletion was asked for. */
  deletingSince: maybeTime,
  phase: z.string(),
  reason: maybeText,
  message: maybeText,
  conditions: z.array(condition),
  /** Init containers first, in order. */
  containers: z.array(container),
  /** The container that the pod is there for, as far as its manifest tells. */
  primaryContainer: z.string().optional(),
  settings,
  settingErrors: texts,
});

export const event = z.object({
  uid: z.string(),
  /** `container` comes from the field path. */
  about: z.object({ kind: z.string(), name: z.string(), uid: maybeText, container: maybeText }),
  type: z.enum(['Normal', 'Warning']),
  reason: z.string(),
  message: z.string(),
  count: z.number(),
  firstAt: maybeTime,
  lastAt: maybeTime,
});

export const lease = z.object({
  namespace: z.string(),
  name: z.string(),
  holder: maybeText,
  acquiredAt: maybeTime,
  renewedAt: maybeTime,
  /** In a thinned history: its holder went on renewing it until then. */
  heldUntil: z.number().optional(),
  durationMs: maybeNumber,
});

export const node = z.object({
  name: z.string(),
  ready: condition.nullable(),
  zone: maybeText,
  architecture: maybeText,
  kernel: maybeText,
  kubeletVersion: maybeText,
  /** How far its clock is ahead of the API server's. Absent when it is right, as far as can be told. */
  clockOffsetMs: z.number().optional(),
});

/** One run of one container. `id` is its container ID. */
export const runRef = z.object({ podUid: z.string(), container: z.string(), id: z.string() });

export type Endpoint = z.infer<typeof endpoint>;
export type Settings = z.infer<typeof settings>;
export type ConditionFact = z.infer<typeof condition>;
export type WorkloadFact = z.infer<typeof workload>;
export type ProbeFact = z.infer<typeof probe>;
export type RunningState = z.infer<typeof running>;
export type TerminatedState = z.infer<typeof terminated>;
export type ContainerFact = z.infer<typeof container>;
export type PodFact = z.infer<typeof pod>;
export type EventFact = z.infer<typeof event>;
export type LeaseFact = z.infer<typeof lease>;
export type NodeFact = z.infer<typeof node>;
export type RunRef = z.infer<typeof runRef>;
export type ContainerState = ContainerFact['state'];
