/** The manager, its servers, the election and the shutdown. */
import type { LogRecord, Milestone } from '../record';
import type { Wording } from './wording';

type Server = Extract<Milestone, { kind: 'server-started' }>['server'];

const SERVERS = new Map<string, Server>([
  ['health probe', 'probe'],
  ['metrics', 'metrics'],
  ['pprof', 'pprof'],
  ['webhook', 'webhook'],
]);

function addressOf({ fields }: LogRecord): string | null {
  const address = fields.bindAddress ?? fields.addr ?? '';
  // Some versions print the listener's address as a struct.
  const structPort = /"Port": ?(\d{1,5})/.exec(address)?.[1];
  if (structPort) return `:${structPort}`;
  return address || (fields.port ? `${fields.host ?? ''}:${fields.port}` : null);
}

function serverStarted(record: LogRecord, match: RegExpExecArray): Milestone | null {
  const { name, kind, path } = record.fields;
  const server = SERVERS.get((match[1] ?? name ?? kind ?? path?.slice(1) ?? '').toLowerCase());
  return server ? { kind: 'server-started', server, address: addressOf(record) } : null;
}

function leaseLine(kind: 'election-started' | 'lease-acquired' | 'lease-lost', words: string): Wording {
  return {
    pattern: new RegExp(String.raw`^${words}\b(?: {1,2}([\w-]{0,63}/[\w.-]{0,252}\w))?`, 'i'),
    read: ({ fields }, match) => ({ kind, lease: match[1] ?? fields.lock ?? null }),
  };
}

function always(kind: 'manager-starting' | 'shutdown' | 'probe-echo', patterns: RegExp[]): Wording[] {
  return patterns.map((pattern) => ({ pattern, read: () => ({ kind }) }));
}

const PROBED_PATH = /^\/(?:(?:ready|health|live)z?|metrics|debug\/pprof)(?:$|[/?])/;

export const LIFECYCLE_WORDINGS: Wording[] = [
  ...always('shutdown', [
    /^Stopping and waiting for /i,
    /^Wait completed, proceeding to shutdown the manager/i,
    /^Shutdown signal received/i,
    /^(?:All workers finished|Stopping workers|Shutting down workers)$/i,
    /^error received after stop sequence was engaged/i,
    /^(?:SIGTERM: Shutting down|Received SIGTERM)\b/i,
  ]),
  ...always('probe-echo', [
    /^(?:healthz|readyz|livez) check failed/i,
    /^\S{1,1000} check failed: (?:healthz|readyz|livez)\b/,
    /^\[[+-]\]\S{1,200} (?:ok$|failed: )/,
    /^(?:Still waiting on|Plugins not ready): "/,
    /^http: TLS handshake error from \S{1,100} EOF$/,
    /\bkube-probe\/\d/,
  ]),
  {
    pattern: /^HTTP$/,
    read: ({ fields }) => (PROBED_PATH.test(fields.URI ?? '') ? { kind: 'probe-echo' } : null),
  },
  ...always('manager-starting', [/^starting (?:the )?(?:controller[ -])?manager\.{0,3}$/i]),
  { pattern: /^(?:Starting|Serving) (metrics|webhook) server$/i, read: serverStarted },
  { pattern: /^(metrics) server is starting to listen$/i, read: serverStarted },
  { pattern: /^starting server$/i, read: serverStarted },
  leaseLine('election-started', 'attempting to acquire leader lease'),
  leaseLine('lease-acquired', 'successfully acquired lease'),
  leaseLine('lease-lost', 'failed to renew lease'),
  { pattern: /(?:^|: )leader ?election lost\b/i, read: () => ({ kind: 'lease-lost', lease: null }) },
];
