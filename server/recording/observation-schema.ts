import * as z from 'zod';
import type { Observation } from '../../lib/observations/observation';
import { objectCount, permission, stacks, waitingPods } from './answer-schemas';
import {
  event,
  lease,
  maybeNumber,
  maybeText,
  node,
  pod,
  revision,
  time,
  webhook,
  workload,
} from './fact-schemas';

const remedy = z
  .object({ text: z.string(), command: z.string().optional(), snippet: z.string().optional() })
  .nullable();
const route = z.enum(['pod-ip', 'proxy', 'port-forward']);

const spot = z.object({
  id: z.string(),
  namespace: maybeText,
  resource: z.string(),
  problem: z.string(),
  hides: z.string(),
  remedy,
  outOfScope: z.boolean().optional(),
  staleSince: time.optional(),
});

const lines = z.array(z.object({ number: z.number(), at: time.nullable(), text: z.string() }));

const readyz = z.object({
  path: z.string(),
  status: z.number(),
  ok: z.boolean(),
  checks: z.array(z.object({ name: z.string(), ok: z.boolean(), reason: maybeText })),
  body: maybeText,
});

const queue = z.object({
  name: z.string(),
  loop: maybeText,
  depth: maybeNumber,
  capacity: maybeNumber,
  adds: maybeNumber,
  retries: maybeNumber,
  workCount: maybeNumber,
  workSeconds: maybeNumber,
  longestRunningSeconds: maybeNumber,
});

const loop = z.object({
  name: z.string(),
  activeWorkers: maybeNumber,
  maxWorkers: maybeNumber,
  reconciles: maybeNumber,
  errors: maybeNumber,
  synced: maybeNumber.optional(),
});

const metrics = z.object({
  queues: z.array(queue),
  queuesLeftOut: z.number().optional(),
  loops: z.array(loop),
  leader: z.boolean().nullable(),
  residentBytes: maybeNumber,
});

const aboutCluster = z.object({ at: time });
const aboutController = aboutCluster.extend({ controller: z.string() });
const aboutRun = aboutController.extend({
  run: z.object({ podUid: z.string(), container: z.string(), id: z.string() }),
});

const schema = z.discriminatedUnion('type', [
  aboutCluster.extend({ type: z.literal('connected'), cluster: z.string() }),
  aboutCluster.extend({
    type: z.literal('disconnected'),
    cluster: z.string(),
    reason: z.string(),
    since: time.optional(),
  }),
  aboutCluster.extend({ type: z.literal('surveyed'), workloadsSeen: z.number() }),
  aboutCluster.extend({ type: z.literal('blind-spot'), spot }),
  aboutCluster.extend({ type: z.literal('blind-spot-cleared'), id: z.string() }),
  aboutCluster.extend({ type: z.literal('workload'), workload }),
  aboutCluster.extend({ type: z.literal('node'), node }),
  aboutController.extend({ type: z.literal('workload-gone') }),
  aboutController.extend({ type: z.literal('pod'), pod }),
  aboutController.extend({ type: z.literal('pod-gone'), podUid: z.string() }),
  aboutController.extend({ type: z.literal('event'), event }),
  aboutController.extend({ type: z.literal('lease'), lease }),
  aboutController.extend({ type: z.literal('revisions'), revisions: z.array(revision) }),
  aboutController.extend({ type: z.literal('webhooks'), webhooks: z.array(webhook) }),
  aboutRun.extend({ type: z.literal('log'), lines, afterGap: z.boolean(), caughtUp: z.boolean() }),
  aboutRun.extend({ type: z.literal('readyz'), reading: readyz, route }),
  aboutRun.extend({ type: z.literal('metrics'), reading: metrics, route }),
  aboutRun.extend(stacks),
  aboutController.extend(objectCount),
  aboutController.extend(permission),
  aboutController.extend(waitingPods),
  aboutRun.extend({
    type: z.literal('signal-lost'),
    signal: z.enum(['readyz', 'metrics', 'log', 'pprof']),
    why: z.string(),
    remedy,
  }),
]);

/** Fails to compile unless the schema yields only observations, and accepts every one of them. */
export const observationSchema: [Observation] extends [z.input<typeof schema>]
  ? z.ZodType<Observation>
  : never = schema;
