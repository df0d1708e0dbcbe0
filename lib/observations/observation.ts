/** Everything that whyz learns, in the form in which it is stored. Every text is already redacted. */
import * as z from 'zod';
import { maybeText, time } from './common';
import { event, lease, node, pod, runRef, workload } from './facts';
import { objectCount, permission, stacks, waitingPods } from './questions';
import { logLine, metrics, readyz } from './readings';
import { revision, webhook } from './rollout';
import { nextStart } from './next-start';

/** Something that a person can do. whyz only suggests it. `snippet` is text to put in a file. */
export const nextStep = z.object({
  text: z.string(),
  command: z.string().optional(),
  snippet: z.string().optional(),
});
const signal = z.enum(['readyz', 'metrics', 'log', 'pprof']);
const route = z.enum(['pod-ip', 'proxy', 'port-forward']);

/** A part of the cluster that whyz may not or cannot read. */
const spot = z.object({
  id: z.string(),
  /** Null when it is cluster-wide. */
  namespace: maybeText,
  /** Such as `events` or `pods/log`. */
  resource: z.string(),
  /** For example "whyz may not list events in db". */
  problem: z.string(),
  /** What is missing from the screen because of it. */
  hides: z.string(),
  remedy: nextStep.nullable(),
  /** whyz was limited to some namespaces, and this is refused outside them: a choice, not a fault. */
  outOfScope: z.boolean().optional(),
  /** It could be read until then, and the screen still shows what was read. */
  staleSince: time.optional(),
});

/** `at` is when whyz learned it. */
const aboutCluster = z.object({ at: time });
const aboutController = aboutCluster.extend({ controller: z.string() });
const aboutRun = aboutController.extend({ run: runRef });

export const observationSchema = z.discriminatedUnion('type', [
  aboutCluster.extend({ type: z.literal('connected'), cluster: z.string() }),
  /** `since` is the last moment at which the data is known to have been current. */
  aboutCluster.extend({
    type: z.literal('disconnected'),
    cluster: z.string(),
    reason: z.string(),
    since: time.optional(),
  }),
  /** The first lists are in, and every pod found was examined once. */
  aboutCluster.extend({ type: z.literal('surveyed'), workloadsSeen: z.number() }),
  /** All else is of this one moment: nothing more will arrive, and no time will pass. */
  aboutCluster.extend({ type: z.literal('snapshot') }),
  aboutCluster.extend({ type: z.literal('blind-spot'), spot }),
  aboutCluster.extend({ type: z.literal('blind-spot-cleared'), id: z.string() }),
  aboutCluster.extend({ type: z.literal('workload'), workload }),
  aboutCluster.extend({ type: z.literal('node'), node }),
  /** `unwatched`: whyz no longer watches it, though it may still exist. */
  aboutController.extend({ type: z.literal('workload-gone'), unwatched: z.boolean().optional() }),
  aboutController.extend({ type: z.literal('pod'), pod }),
  aboutController.extend({ type: z.literal('pod-gone'), podUid: z.string() }),
  aboutController.extend({ type: z.literal('event'), event }),
  /** One that a pod of the controller holds, has held, or names in its log. */
  aboutController.extend({ type: z.literal('lease'), lease }),
  /** All that the cluster still keeps, the newest 10 at most. */
  aboutController.extend({ type: z.literal('revisions'), revisions: z.array(revision) }),
  aboutController.extend({ type: z.literal('webhooks'), webhooks: z.array(webhook) }),
  aboutController.extend(stacks.shape),
  aboutController.extend(objectCount.shape),
  aboutController.extend(permission.shape),
  aboutController.extend(waitingPods.shape),
  aboutController.extend(nextStart.shape),
  aboutRun.extend({
    type: z.literal('log'),
    lines: z.array(logLine),
    /** Lines were skipped just before these, because the log was too long to read whole. */
    afterGap: z.boolean(),
    /** whyz has now read up to the end of the log as it stands. */
    caughtUp: z.boolean(),
    /** No status is as new as this log, so only the log can tell whether the run has ended. */
    withoutStatus: z.boolean().optional(),
  }),
  aboutRun.extend({ type: z.literal('readyz'), reading: readyz, route }),
  aboutRun.extend({
    type: z.literal('metrics'),
    reading: metrics,
    route: route.or(z.literal('prometheus')),
    /** Which Prometheus scraped it, and when. */
    via: z.object({ source: z.string(), at: time }).optional(),
  }),
  /** What a Prometheus scraped before whyz looked, as times and depths. */
  aboutRun.extend({
    type: z.literal('queue-history'),
    source: z.string(),
    queues: z.array(z.object({ name: z.string(), depths: z.array(z.tuple([time, z.number()])) })),
  }),
  aboutRun.extend({ type: z.literal('signal-lost'), signal, why: z.string(), remedy: nextStep.nullable() }),
]);

export type NextStep = z.infer<typeof nextStep>;
export type SignalName = z.infer<typeof signal>;
export type Route = z.infer<typeof route>;
export type SignalRoute = ObservationOf<'metrics'>['route'];
export type BlindSpot = z.infer<typeof spot>;
export type Observation = z.infer<typeof observationSchema>;
export type ObservationOf<Type extends Observation['type']> = Extract<Observation, { type: Type }>;

/** How closely a pod is worth watching now. */
export type Attention = 'urgent' | 'active' | 'steady';

/** An observation before it is stamped with the time. */
export type Undated<Each = Observation> = Each extends unknown ? Omit<Each, 'at'> : never;
