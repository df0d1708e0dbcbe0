import type { EventEmitter } from 'node:events';
import { Worker } from 'node:worker_threads';

export type Thread = Pick<Worker, 'postMessage'> & { on(...args: Parameters<EventEmitter['on']>): unknown };

/** A query that outgrows this ends its thread, and whyz goes on. */
const resourceLimits = { maxOldGenerationSizeMb: 512 };

/** The build puts the thread's entry beside the bundle. */
export function startThread(): Thread {
  return new Worker(new URL('./whyz-history.js', import.meta.url), { resourceLimits });
}
