/** What a controller's own endpoints and log said. Null always means "not exposed", never zero. */
import * as z from 'zod';
import { maybeNumber, maybeText, maybeTime } from './common';

/** `reason` is from `/readyz/NAME`, and null when the check passes or keeps its reason to itself. */
const check = z.object({ name: z.string(), ok: z.boolean(), reason: maybeText });

export const readyz = z.object({
  path: z.string(),
  status: z.number(),
  ok: z.boolean(),
  checks: z.array(check),
  /** The start of a failing answer that lists no checks. */
  body: maybeText,
});

const queue = z.object({
  name: z.string(),
  /** The control loop that it feeds. */
  loop: maybeText,
  /** Summed over priorities. */
  depth: maybeNumber,
  /** From a capacity gauge named in `whyz/queue-gauges`. */
  capacity: maybeNumber,
  adds: maybeNumber,
  retries: maybeNumber,
  /** Items finished, and the time that they took in all. */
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
  /** From a readiness gauge: 1 once its caches have synced. */
  synced: maybeNumber.optional(),
});

export const metrics = z.object({
  queues: z.array(queue),
  /** Of very many, only the fullest are kept. */
  queuesLeftOut: z.number().optional(),
  loops: z.array(loop),
  /** The informers that have objects waiting for their handlers, by plural. */
  informers: z.array(z.object({ resource: z.string(), queued: z.number() })).optional(),
  leader: z.boolean().nullable(),
  residentBytes: maybeNumber,
});

/** One error about one object, as it keeps coming. `spanMs` runs from its first line to its latest. */
const streak = z.object({ count: z.number(), spanMs: z.number(), longestGapMs: z.number() });

export const logLine = z.object({
  /** One-based, counted over the lines that were read of this run. */
  number: z.number(),
  /** The container runtime's timestamp. */
  at: maybeTime,
  text: z.string(),
  /** For an error in an excerpt of a log: how often it had come, counting the lines that are left out. */
  tally: z.object({ repeats: z.number(), firstAt: maybeTime, streak: streak.nullable() }).optional(),
});

export type CheckReading = z.infer<typeof check>;
export type ReadyzReading = z.infer<typeof readyz>;
export type QueueReading = z.infer<typeof queue>;
export type LoopReading = z.infer<typeof loop>;
export type MetricsReading = z.infer<typeof metrics>;
export type Streak = z.infer<typeof streak>;
export type LogLine = z.infer<typeof logLine>;
