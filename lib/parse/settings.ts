import type { Endpoint, Settings } from '../observations/facts';
import { truncate } from '../text/format';
import { causeLabels, warningLabels } from '../view/rules.generated';
import { parseGoDuration } from './duration';
import { redact } from './redact';

interface Annotation {
  /** Completes "expected …". */
  expected: string;
  read: (value: string) => Settings | null;
}

const MAX_VALUE_LENGTH = 2000;
const MAX_ERRORS = 20;
const ENDPOINT = /^(?:(https?):\/\/:|:)?(\d{1,5})(\/[\w.~/-]{0,200}(?:\?[\w.~=&-]{0,200})?)?$/;
const QUEUE_LIMIT = /^(?:([^=]{1,200})=)? {0,4}(\d{1,15})$/;
const GAUGE_PAIR = /^([A-Za-z_:][\w:]{0,200})(?:\/([A-Za-z_:][\w:]{0,200}))?$/;

function readEndpoint(value: string, defaultPath: string): Endpoint | null {
  const match = ENDPOINT.exec(value);
  if (!match) return null;
  const port = Number(match[2]);
  const path = match[3] ?? defaultPath;
  // `//` would name a host, and `..` would climb out of the pod's proxy path on the API server.
  if (port < 1 || port > 65535 || path.includes('//') || path.includes('..')) return null;
  return { scheme: match[1] === 'https' ? 'https' : 'http', port, path };
}

function endpointAnnotation(name: 'readyz' | 'metrics' | 'pprof', path: string, example: string): Annotation {
  return {
    expected: `a port and an optional path, with no host, such as "${example}"`,
    read: (value) => {
      const endpoint = readEndpoint(value, path);
      return endpoint && { [name]: endpoint };
    },
  };
}

function readWatch(value: string): Settings | null {
  return /^(?:true|false)$/i.test(value) ? { watch: value.toLowerCase() === 'true' } : null;
}

function readQueueLimits(value: string): Settings | null {
  const queueLimits: Settings['queueLimits'] = [];
  for (const item of value.split(',')) {
    const match = QUEUE_LIMIT.exec(item.trim());
    if (!match || Number(match[2]) === 0) return null;
    queueLimits.push({ queue: match[1]?.trim() ?? null, limit: Number(match[2]) });
  }
  return { queueLimits };
}

function readQueueGauges(value: string): Settings | null {
  const queueGauges: Settings['queueGauges'] = [];
  for (const item of value.split(',')) {
    const [, depth, capacity] = GAUGE_PAIR.exec(item.trim()) ?? [];
    if (!depth) return null;
    queueGauges.push({ depth, capacity: capacity ?? null });
  }
  return { queueGauges };
}

function readSyncTimeout(value: string): Settings | null {
  const syncTimeoutMs = parseGoDuration(value);
  return syncTimeoutMs !== null && syncTimeoutMs > 0 ? { syncTimeoutMs } : null;
}

function readFirstWork(value: string): Settings | null {
  return value === '' ? null : { firstWork: value };
}

function readIgnore(value: string): Settings | null {
  const ignore: Settings['ignore'] = [];
  for (const item of value.split(/[,\n]/).filter((each) => each.trim() !== '')) {
    const [, id = '', subject] = /^([^=]*)(?:=(.*))?$/.exec(item.trim())?.map((part) => part?.trim()) ?? [];
    const isKnown = Object.hasOwn(causeLabels, id) || Object.hasOwn(warningLabels, id);
    if (!isKnown || subject === '') return null;
    ignore.push({ id, subject: subject ?? null });
  }
  return { ignore };
}

const ANNOTATIONS = new Map<string, Annotation>([
  ['whyz/watch', { expected: '"true" or "false"', read: readWatch }],
  ['whyz/readyz', endpointAnnotation('readyz', '/readyz', ':8081/readyz')],
  ['whyz/metrics', endpointAnnotation('metrics', '/metrics', 'https://:8443/metrics')],
  ['whyz/pprof', endpointAnnotation('pprof', '/debug/pprof', ':8082')],
  [
    'whyz/queue-limit',
    { expected: 'whole numbers above zero, such as "100" or "pods=100,nodes=500"', read: readQueueLimits },
  ],
  [
    'whyz/queue-gauges',
    { expected: 'metric names, such as "pod_queue_length/pod_queue_capacity"', read: readQueueGauges },
  ],
  ['whyz/sync-timeout', { expected: 'a duration above zero, such as "5m"', read: readSyncTimeout }],
  ['whyz/first-work', { expected: 'text from a log line, such as "Reconciled"', read: readFirstWork }],
  [
    'whyz/ignore',
    { expected: 'ids of causes or warnings, such as "lost-write,degraded=Ingress"', read: readIgnore },
  ],
]);

function problem(key: string, value: string, annotation: Annotation | undefined): string {
  const found = `${truncate(key, 80)} is ${JSON.stringify(truncate(redact(value), 80))}`;
  return annotation
    ? `${found}; expected ${annotation.expected}.`
    : `${found}, but there is no such setting; use one of ${[...ANNOTATIONS.keys()].join(', ')}.`;
}

/** Reads the `whyz/*` annotations. A bad one costs only itself, and gets one message. */
export function parseSettings(annotations: Record<string, string> | undefined): {
  settings: Settings;
  errors: string[];
} {
  const settings: Settings = {};
  const errors: string[] = [];
  for (const [key, given] of Object.entries(annotations ?? {})) {
    if (!key.startsWith('whyz/')) continue;
    // YAML turns an unquoted `true` or `100` into something other than a string.
    const value = String(given).trim();
    const annotation = ANNOTATIONS.get(key);
    const setting = value.length <= MAX_VALUE_LENGTH ? annotation?.read(value) : null;
    if (setting) Object.assign(settings, setting);
    else if (errors.length < MAX_ERRORS) errors.push(problem(key, value, annotation));
  }
  return { settings, errors };
}
