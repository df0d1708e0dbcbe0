import * as z from 'zod';
import type { Settings } from '../../lib/observations/facts';

/** Epoch milliseconds, within what a Date can hold. */
export const time = z.number().min(-8.64e15).max(8.64e15);
export const maybeText = z.string().nullable();
export const maybeNumber = z.number().nullable();
const maybeTime = time.nullable();
const texts = z.array(z.string());

const endpoint = z.object({ scheme: z.enum(['http', 'https']), port: z.number(), path: z.string() });

const settings = z
  .object({
    watch: z.boolean(),
    readyz: endpoint,
    metrics: endpoint,
    pprof: endpoint,
    queueLimits: z.array(z.object({ queue: maybeText, limit: z.number() })),
    queueGauges: z.array(z.object({ depth: z.string(), capacity: maybeText })),
    syncTimeoutMs: z.number(),
    firstWork: z.string(),
    ignore: z.array(z.object({ id: z.string(), subject: maybeText })),
  } satisfies Record<keyof Settings, z.ZodType>)
  .partial();

const condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False', 'Unknown']),
  reason: maybeText,
  message: maybeText,
  changedAt: maybeTime,
});

const manager = z.discriminatedUnion('tool', [
  z.object({ tool: z.literal('helm'), release: z.string(), namespace: z.string() }),
  z.object({ tool: z.literal('argocd'), application: z.string() }),
  z.object({
    tool: z.literal('flux'),
    kind: z.enum(['Kustomization', 'HelmRelease']),
    name: z.string(),
    namespace: z.string(),
  }),
  z.object({ tool: z.literal('olm'), clusterServiceVersion: z.string() }),
]);

const rollout = z.object({
  generation: z.number(),
  observedGeneration: z.number(),
  total: z.number(),
  available: z.number(),
  paused: z.boolean(),
  strategy: z.enum(['RollingUpdate', 'Recreate', 'OnDelete']),
  partition: z.number(),
  progressedAt: maybeTime,
  manager: manager.nullable(),
});

export const revision = z.object({
  hash: z.string(),
  number: z.number(),
  createdAt: maybeTime,
  fields: z.array(
    z.object({ container: maybeText, what: z.string(), value: z.string(), digest: z.string().optional() }),
  ),
});

export const webhook = z.object({
  kind: z.enum(['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration']),
  configuration: z.string(),
  name: z.string(),
  writes: texts,
  narrowed: z.boolean(),
});

export const workload = z.object({
  uid: z.string(),
  namespace: z.string(),
  kind: z.enum(['Deployment', 'DaemonSet', 'StatefulSet', 'Pod']),
  name: z.string(),
  createdAt: maybeTime,
  pickedBecause: texts,
  desired: z.number(),
  ready: z.number(),
  updated: z.number(),
  conditions: z.array(condition),
  progressDeadlineMs: maybeNumber,
  rollout: rollout.optional(),
  template: z.object({ containers: texts, initContainers: texts }).optional(),
  settings,
  settingErrors: texts,
});

const probe = z
  .object({
    http: endpoint.nullable(),
    initialDelayMs: z.number(),
    periodMs: z.number(),
    timeoutMs: z.number(),
    failureThreshold: z.number(),
  })
  .nullable();

const waiting = z.object({ kind: z.literal('waiting'), reason: maybeText, message: maybeText });
const running = z.object({ kind: z.literal('running'), runId: z.string(), startedAt: maybeTime });
const terminated = z.object({
  kind: z.literal('terminated'),
  runId: z.string(),
  startedAt: maybeTime,
  finishedAt: maybeTime,
  exitCode: z.number(),
  reason: maybeText,
  message: maybeText,
});

const container = z.object({
  name: z.string(),
  role: z.enum(['main', 'init', 'sidecar']),
  image: z.string(),
  args: texts,
  ports: z.array(z.object({ name: maybeText, port: z.number() })),
  probes: z.object({ startup: probe, liveness: probe, readiness: probe }),
  memoryLimitBytes: maybeNumber,
  hostPaths: texts,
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
  pidNamespace: z.enum(['container', 'pod', 'node']).optional(),
  isStatic: z.boolean().optional(),
  serviceAccount: z.string(),
  revision: maybeText,
  createdAt: maybeTime,
  deletingSince: maybeTime,
  phase: z.string(),
  reason: maybeText,
  message: maybeText,
  conditions: z.array(condition),
  containers: z.array(container),
  primaryContainer: z.string().optional(),
  settings,
  settingErrors: texts,
});

export const event = z.object({
  uid: z.string(),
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
  durationMs: maybeNumber,
});

export const node = z.object({
  name: z.string(),
  ready: condition.nullable(),
  zone: maybeText,
  architecture: maybeText,
  kernel: maybeText,
  kubeletVersion: maybeText,
  clockOffsetMs: z.number().optional(),
});
