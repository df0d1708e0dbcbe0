import * as z from 'zod';
import { maybeNumber, maybeText, time } from './fact-schemas';

const frame = z.object({ function: z.string(), file: maybeText, line: maybeNumber, index: z.number() });

const goroutine = z.object({
  index: z.number(),
  id: maybeNumber,
  count: z.number(),
  state: maybeText,
  waitMinutes: maybeNumber,
  frames: z.array(frame),
  createdBy: frame.nullable(),
});

const waitingPod = z.object({
  namespace: z.string(),
  name: z.string(),
  since: time,
  until: time.nullable(),
  warning: z.object({ reason: z.string(), message: z.string(), count: z.number() }).nullable(),
});

export const stacks = { type: z.literal('stacks'), goroutines: z.array(goroutine), total: z.number() };

export const objectCount = {
  type: z.literal('object-count'),
  source: z.string(),
  count: maybeNumber,
  served: z.boolean().optional(),
  unavailable: maybeText,
};

export const permission = {
  type: z.literal('permission'),
  denial: z.object({
    user: z.string(),
    verb: z.string(),
    resource: z.string(),
    group: z.string(),
    namespace: maybeText,
  }),
  allowed: z.boolean().nullable(),
  grantedBy: z.object({ binding: z.string(), createdAt: time.nullable() }).nullable(),
  unavailable: maybeText,
};

export const waitingPods = {
  type: z.literal('waiting-pods'),
  node: z.string(),
  pods: z.array(waitingPod),
  total: z.number(),
  unavailable: maybeText,
};
