import { shortKind } from '../parse/log/kind-name';
import type { LogRecord } from '../parse/log/record';
import type { Framework, Milestone } from './read/framework';
import { loopOf, means, objectName, sourceFailing, TYPE, wasCancelled } from './read/wording';

type Server = Extract<Milestone, { kind: 'server-started' }>['server'];

const SERVERS = new Map<string, Server>([
  ['health probe', 'probe'],
  ['metrics', 'metrics'],
  ['pprof', 'pprof'],
  ['webhook', 'webhook'],
]);
const WAITING_LOOP = /failed to wait for (.{1,200}?) caches to sync/;
const AWAITED_TYPE = new RegExp(`(?:kind source: |for Kind |failed waiting for )${TYPE}`);
const UNKNOWN_KIND = /no matches for kind "(\w{1,100})"|no kind is registered for the type (\S{1,200})/;
const stopBegins = /^Stopping and waiting for /i;

function addressOf({ fields }: LogRecord): string | null {
  const address = fields.bindAddress ?? fields.addr ?? fields.address ?? '';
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

function kindOf({ fields }: LogRecord): string | undefined {
  return fields.controllerKind ?? fields['reconciler kind'];
}

function sourceStarted(record: LogRecord): Milestone | null {
  const { source } = record.fields;
  if (!source) return null;
  // Old versions print an empty group-version-kind, or a struct, for every typed source.
  const isNameless = /Kind=$|^\{/.test(source) && !/"kind": ?"\w/i.test(source);
  const name = isNameless ? (kindOf(record) ?? 'unknown') : shortKind(source);
  return { kind: 'source-started', loop: loopOf(record), source: name };
}

function workersStarted(record: LogRecord, match: RegExpExecArray): Milestone {
  const { fields } = record;
  const count =
    match[1] ?? fields['worker count'] ?? fields.worker_count ?? fields.count ?? fields.workers ?? '';
  const kind = kindOf(record);
  return {
    kind: 'workers-started',
    loop: loopOf(record),
    workers: /^\d{1,9}$/.test(count) ? Number(count) : null,
    ...(kind && { reconciles: { kind, group: fields.controllerGroup ?? fields['reconciler group'] ?? '' } }),
  };
}

function stageOf(text: string): 'cache' | 'handler' | null {
  if (text.includes('handler did not sync')) return 'handler';
  return /cache did not sync|waiting for cache to be synced|Informer to sync/.test(text) ? 'cache' : null;
}

function timedOut(record: LogRecord, { input }: RegExpExecArray): Milestone | null {
  if (wasCancelled(input)) return null;
  const type = AWAITED_TYPE.exec(input)?.[1];
  return {
    kind: 'sync-timed-out',
    loop: loopOf(record) ?? WAITING_LOOP.exec(input)?.[1] ?? null,
    source: type ? shortKind(type) : null,
    stage: stageOf(input),
    ...('source' in record.fields && { perSource: true }),
  };
}

/** An informer that merely timed out names no unknown kind, and may be innocent. */
function kindUnknown(record: LogRecord, { input }: RegExpExecArray): Milestone | null {
  const named = UNKNOWN_KIND.exec(input);
  return sourceFailing(named?.[1] ?? named?.[2] ?? record.fields.kind, record.error ?? record.message);
}

// Kubebuilder, Operator SDK, Flux, KEDA and Karpenter stand on it. It logs no successful reconcile, so whyz
// needs its metrics to see one. At default verbosity the informers of a loop all seem to finish together.
export const controllerRuntime: Framework = {
  name: 'controller-runtime',
  signature: /Starting EventSource/,
  syncTimeoutMs: 120_000,
  milestones: [
    ...means<Milestone>(
      { kind: 'shutdown' },
      stopBegins,
      /^Wait completed, proceeding to shutdown the manager/i,
      /^Shutdown signal received/i,
      /^(?:All workers finished|Stopping workers|Shutting down workers)$/i,
      /^error received after stop sequence was engaged/i,
    ),
    ...means<Milestone>({ kind: 'probe-echo' }, /^(?:healthz|readyz|livez) check failed/i),
    ...means<Milestone>(
      { kind: 'manager-starting' },
      /^starting (?:the )?(?:controller[ -])?manager\.{0,3}$/i,
    ),
    { pattern: /^(?:Starting|Serving) (metrics|webhook) server$/i, read: serverStarted },
    { pattern: /^(metrics) server is starting to listen$/i, read: serverStarted },
    { pattern: /^starting server$/i, read: serverStarted },
    { pattern: /^Starting EventSource$/i, read: sourceStarted },
    { pattern: /^Start(?:ing|ed) (?:(\d{1,9}) )?workers\.{0,3}$/i, read: workersStarted },
    { pattern: /^Could not wait for Cache to sync/i, read: timedOut },
    { pattern: /failed to wait for (?:.{1,200}? )?caches to sync/, read: timedOut },
    { pattern: /timed out waiting for source .{1,300} to Start/, read: timedOut },
    {
      pattern:
        /^(?:if kind is a CRD, it should be installed|kind must be registered to the Scheme|failed to get informer from cache)/i,
      read: kindUnknown,
    },
  ],
  reconciles: [
    ...means({ failed: true, retryMs: Infinity }, /^Reconciler error: terminal error/),
    ...means({ failed: true }, /^Reconciler error/),
  ],
  origin: (record) => {
    const loop = loopOf(record);
    const { namespace, name, request } = record.fields;
    if (!loop) return null;
    // A reconciler that logs a `name` of its own hides the object's, which also stands under its kind.
    const own = record.fields[kindOf(record) ?? ''] ?? '';
    const part = (key: string): string | undefined => new RegExp(`"${key}": ?"([^"]+)"`).exec(own)?.[1];
    const named = objectName(part('namespace'), part('name')) ?? (/^[\w./-]+$/.test(own) ? own : null);
    return { loop, object: named ?? objectName(namespace, name) ?? request ?? null };
  },
  metrics: [
    { metric: /^controller_runtime_active_workers$/, by: ['controller'], loop: ['activeWorkers'] },
    { metric: /^controller_runtime_max_concurrent_reconciles$/, by: ['controller'], loop: ['maxWorkers'] },
    { metric: /^controller_runtime_reconcile_total$/, by: ['controller'], loop: ['reconciles'] },
    { metric: /^controller_runtime_reconcile_errors_total$/, by: ['controller'], loop: ['errors'] },
  ],
  phrases: {
    survivable: /^Reconciler error/,
    packages: /^sigs\.k8s\.io\/controller-runtime[/.]/,
    workerFrame: /\.(?:Reconcile|reconcileHandler)$/,
    managerFrame: /\(\*controllerManager\)\.Start$/,
    exits: /^(?:problem running|(?:unable|failed) to (?:start|run|create)) (?:the )?(?:manager|controller)\b/,
    falseSignal: /^Shutdown signal/,
    stopBegins,
    stopEnds: /^Wait completed, /,
    unlisted: /failed waiting for (\S{1,200}) Informer to sync/,
  },
};
