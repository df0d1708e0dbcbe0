/** The log of a busy controller-runtime operator that loses its lease at the end. Each call gives the same bytes. */
import { closeSync, openSync, writeSync } from 'node:fs';

export interface LogShape {
  bytes: number;
  encoding: 'json' | 'klog';
  /** As `kubectl logs --timestamps` prints it. */
  timestamps: boolean;
  /** The share of lines that are errors. */
  errorShare: number;
}

type Fields = Record<string, unknown>;
type Random = (below: number) => number;

interface Entry {
  level: 'debug' | 'info' | 'error';
  msg: string;
  fields: Fields;
}

/** What a right answer names. */
export const CAUSE = 'leader-election-lost';

const START = Date.UTC(2026, 2, 14, 3);
const KINDS = ['Certificate', 'Database', 'Backup', 'Ingress', 'Tenant', 'Bucket'];
const TEAMS = ['payments', 'search', 'identity', 'checkout', 'ledger', 'media', 'routing'];
const LIBRARY = 'sigs.k8s.io/controller-runtime';
const STACK = ['reconcileHandler', 'processNextWorkItem', 'Start.func2.2']
  .map(
    (name, index) =>
      `${LIBRARY}/pkg/internal/controller.(*Controller[...]).${name}\n\t/go/pkg/mod/${LIBRARY}@v0.20.4/pkg/internal/controller/controller.go:${347 - index * 46}`,
  )
  .join('\n');
const ENDING: Entry[] = [
  { level: 'info', msg: 'Failed to renew lease', fields: { lock: 'ops/operator' } },
  { level: 'error', msg: 'problem running manager', fields: { error: 'leader election lost' } },
];

/** Park and Miller's generator. */
function seeded(): Random {
  let state = 20260314;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

function opening(): Entry[] {
  const info = (msg: string, fields: Fields = {}): Entry => ({ level: 'info', msg, fields });
  return [
    info('starting manager'),
    info('Attempting to acquire leader lease...', { lock: 'ops/operator' }),
    info('Successfully acquired lease', { lock: 'ops/operator' }),
    ...KINDS.flatMap((kind) => [
      info('Starting EventSource', { controller: kind.toLowerCase(), source: `kind source: *v1.${kind}` }),
      info('Starting workers', { controller: kind.toLowerCase(), 'worker count': 4 }),
    ]),
  ];
}

function reconcileEntry(random: Random, errorShare: number): Entry {
  const pick = <Item>(items: Item[]): Item => items[random(items.length)] as Item;
  const hex = (digits: number): string =>
    random(16 ** digits)
      .toString(16)
      .padStart(digits, '0');
  const kind = pick(KINDS);
  const [namespace, name] = [`${pick(TEAMS)}-${random(40)}`, `${pick(TEAMS)}-${hex(5)}`];
  const context = {
    controller: kind.toLowerCase(),
    controllerGroup: 'platform.example.com',
    controllerKind: kind,
    [kind]: { name, namespace },
    namespace,
    name,
    reconcileID: [hex(4) + hex(4), hex(4), hex(4), hex(4), hex(6) + hex(6)].join('-'),
  };
  if (random(10_000) < errorShare * 10_000) {
    const error = pick([
      `Operation cannot be fulfilled on ${kind.toLowerCase()}s.platform.example.com "${name}": the object has been modified; please apply your changes to the latest version and try again`,
      `Secret "${name}-tls" not found`,
      `Get "https://10.4.${random(256)}.${random(256)}:8443/v1/state": context deadline exceeded`,
    ]);
    return { level: 'error', msg: 'Reconciler error', fields: { ...context, error, stacktrace: STACK } };
  }
  const [level, msg, fields] = pick<[Entry['level'], string, Fields]>([
    ['info', `Reconciling ${kind}`, {}],
    ['info', `Reconciling ${kind}`, { generation: random(90) }],
    ['info', 'Reconcile done', { duration: `${random(900)}.${random(1000)}ms`, requeueAfter: '5m0s' }],
    ['info', 'Updated status', { phase: pick(['Ready', 'Pending']), resourceVersion: `${random(9e7)}` }],
    ['info', 'Applied child object', { object: `${namespace}/${name}-${hex(4)}`, operation: 'unchanged' }],
    ['info', 'Secret is up to date', { secretName: `${name}-tls`, key: `${namespace}/${name}` }],
    ['info', 'Waiting for the rollout', { replicas: 3, readyReplicas: random(3) }],
    ['debug', 'Compared with the live object', { changed: ['spec.replicas', 'metadata.labels'] }],
    ['debug', 'Called the provider', { url: `https://api.example.com/v1/${name}`, status: 200 }],
  ]);
  return { level, msg, fields: { ...context, ...fields } };
}

function lineOf({ level, msg, fields }: Entry, time: string, encoding: LogShape['encoding']): string {
  if (encoding === 'json') return JSON.stringify({ level, ts: time, msg, ...fields });
  const pairs = Object.entries(fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  const stamp = `${time.slice(5, 7)}${time.slice(8, 10)} ${time.slice(11, 23)}000`;
  return `${level === 'error' ? 'E' : 'I'}${stamp}       1 controller.go:118] "${msg}" ${pairs.join(' ')}`;
}

/** Returns the number of error lines. */
export function writeLog(path: string, { bytes, encoding, timestamps, errorShare }: LogShape): number {
  const random = seeded();
  const file = openSync(path, 'w');
  let [now, written, errors] = [START, 0, 0];
  const stamped = (write: (time: string) => string): string => {
    const time = new Date((now += random(20))).toISOString();
    return `${timestamps ? `${time.slice(0, -1)}104729Z ` : ''}${write(time)}\n`;
  };
  const write = (entries: Entry[]): void => {
    errors += entries.filter(({ level }) => level === 'error').length;
    written += writeSync(
      file,
      entries.map((entry) => stamped((time) => lineOf(entry, time, encoding))).join(''),
    );
  };
  try {
    write(opening());
    while (written < bytes) write(Array.from({ length: 200 }, () => reconcileEntry(random, errorShare)));
    write(ENDING);
  } finally {
    closeSync(file);
  }
  return errors;
}
