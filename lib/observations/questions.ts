import * as z from 'zod';
import { maybeNumber, maybeText, maybeTime, time } from './common';
import { runRef, type RunRef } from './facts';

/** A refusal by the API server's authorizer. `resource` may carry a subresource, and `namespace` is null at the cluster scope. */
const denial = z.object({
  user: z.string(),
  verb: z.string(),
  resource: z.string(),
  group: z.string(),
  namespace: maybeText,
});

/** Something too costly to collect for every pod, which the model asks for when it would help. */
export type Question =
  /** The run seems hung. It is dumped once. */
  | { type: 'stacks'; run: RunRef }
  /** How many objects of this kind are there? A new `syncStartedAt` asks for a new count. */
  | { type: 'object-count'; source: string; syncStartedAt?: number }
  /** Is this allowed by now? */
  | { type: 'permission'; denial: Denial }
  /** Which pods on this node were waiting to start at some time between `from` and `to`? */
  | { type: 'waiting-pods'; node: string; from: number; to: number | null };

/** `index` is that of the line which names the function. */
const frame = z.object({ function: z.string(), file: maybeText, line: maybeNumber, index: z.number() });

const goroutine = z.object({
  /** Of its header. */
  index: z.number(),
  /** Null in a `debug=1` profile, which counts equal stacks and gives no states. */
  id: maybeNumber,
  count: z.number(),
  state: maybeText,
  waitMinutes: maybeNumber,
  /** Innermost first. */
  frames: z.array(frame),
  createdBy: frame.nullable(),
});

const waitingPod = z.object({
  namespace: z.string(),
  name: z.string(),
  since: time,
  /** When its first container started; null while it still waits. */
  until: maybeTime,
  /** Its latest warning event, such as `FailedMount`. */
  warning: z.object({ reason: z.string(), message: z.string(), count: z.number() }).nullable(),
});

export const stacks = z.object({
  type: z.literal('stacks'),
  run: runRef,
  goroutines: z.array(goroutine),
  total: z.number(),
});

/** `unavailable` says why there is no answer. */
const answer = z.object({ unavailable: maybeText });

export const objectCount = answer.extend({
  type: z.literal('object-count'),
  source: z.string(),
  count: maybeNumber,
  /** The API server has a kind of that name. */
  served: z.boolean().optional(),
});

export const permission = answer.extend({
  type: z.literal('permission'),
  denial,
  /** As far as RBAC objects tell. */
  allowed: z.boolean().nullable(),
  /** The oldest binding that allows it, as `ClusterRoleBinding NAME`. */
  grantedBy: z.object({ binding: z.string(), createdAt: maybeTime }).nullable(),
});

/** The 20 that waited longest, out of `total`. */
export const waitingPods = answer.extend({
  type: z.literal('waiting-pods'),
  node: z.string(),
  pods: z.array(waitingPod),
  total: z.number(),
});

export type Denial = z.infer<typeof denial>;
export type Frame = z.infer<typeof frame>;
export type Goroutine = z.infer<typeof goroutine>;
export type WaitingPod = z.infer<typeof waitingPod>;
export type Answer = z.infer<typeof stacks | typeof objectCount | typeof permission | typeof waitingPods>;
export type AnswerOf<Type extends Answer['type']> = Extract<Answer, { type: Type }>;
