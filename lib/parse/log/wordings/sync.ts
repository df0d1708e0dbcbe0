/** A control loop's wait for its caches, and the start of its workers. */
import { shortKind } from '../kind-name';
import type { LogRecord, Milestone } from '../record';
import { loopOf, TYPE, wasCancelled, type Wording } from './wording';

const WAITING_LOOP = /failed to wait for (.{1,200}?) caches to sync/;
const AWAITED_TYPE = new RegExp(`(?:kind source: |for Kind |failed waiting for )${TYPE}`);
const FIRST_TYPE = new RegExp(String.raw`(?:^|[\s"[])${TYPE}`);

function namedLoop(record: LogRecord, match: RegExpExecArray): string | null {
  return match[1] ?? loopOf(record);
}

function stageOf(text: string): 'cache' | 'handler' | null {
  if (text.includes('handler did not sync')) return 'handler';
  return /cache did not sync|waiting for cache to be synced|Informer to sync/.test(text) ? 'cache' : null;
}

function timedOut(record: LogRecord, match: RegExpExecArray): Milestone | null {
  const text = match.input;
  if (wasCancelled(text)) return null;
  const type = AWAITED_TYPE.exec(text)?.[1] ?? FIRST_TYPE.exec(record.fields.instances ?? '')?.[1];
  return {
    kind: 'sync-timed-out',
    loop: namedLoop(record, match) ?? WAITING_LOOP.exec(text)?.[1] ?? null,
    source: type ? shortKind(type) : null,
    stage: stageOf(text),
  };
}

function syncStarted(record: LogRecord, match: RegExpExecArray): Milestone {
  return { kind: 'sync-started', loop: namedLoop(record, match) };
}

function workersStarted(record: LogRecord, match: RegExpExecArray): Milestone {
  const { fields } = record;
  const count =
    match[1] ?? fields['worker count'] ?? fields.worker_count ?? fields.count ?? fields.workers ?? '';
  return {
    kind: 'workers-started',
    loop: loopOf(record),
    workers: /^\d{1,9}$/.test(count) ? Number(count) : null,
  };
}

export const SYNC_WORDINGS: Wording[] = [
  { pattern: /^Waiting for (?:informer )?caches to sync(?: for (.{1,200})|\.{0,3})$/i, read: syncStarted },
  { pattern: /^waiting for Kubernetes API\b/i, read: syncStarted },
  {
    pattern: /^Waiting$/,
    read: (record, match) =>
      /cache|sync|informer/i.test(record.fields.for ?? '') ? syncStarted(record, match) : null,
  },
  {
    pattern: /^Caches are synced(?: for (.{1,200}))?$/i,
    read: (record, match) => ({ kind: 'sync-finished', loop: namedLoop(record, match) }),
  },
  { pattern: /^Start(?:ing|ed) (?:(\d{1,9}) )?workers\.{0,3}$/i, read: workersStarted },
  { pattern: /^Could not wait for Cache to sync/i, read: timedOut },
  { pattern: /failed to wait for (?:.{1,200}? )?caches to sync/, read: timedOut },
  { pattern: /^(?:Unhandled Error: )?unable to sync caches(?: for ([^:]{1,200}))?(?:$|: )/i, read: timedOut },
  {
    pattern: /^Timed out waiting(?:$|: )/,
    read: (record, match) => ('instances' in record.fields ? timedOut(record, match) : null),
  },
];
