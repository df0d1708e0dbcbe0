import { shortKind } from '../parse/log/kind-name';
import type { LogRecord } from '../parse/log/record';
import type { Framework, Milestone, Wording } from './read/framework';
import { loopOf, means, objectName, sourceFailing, syncTimedOut, TYPE, wasCancelled } from './read/wording';

const ANY_TYPE = new RegExp(String.raw`(?:^|[\s"[])${TYPE}`);
const LIST_PREFIX = new RegExp(`^failed to list ${TYPE}: `);
const KEY = /^[a-z\d][a-z\d-]{0,62}\/[a-z\d][\w.:-]{0,252}$/;
/** These fields look like an object's key, and say who logged. */
const NOT_A_KEY =
  /^(?:caller|reflector|source|file|lock|apiVersion|groupVersion|gv|resource|component|version)$/i;
const KEY_IN_TEXT =
  /\b(?:sync(?:ing)?|process(?:ing)?|reconcil(?:e|ing)|handling|re-?queu(?:e|ing))\b(?: [A-Za-z]{1,40}){0,3}:? ["']?([a-z\d][a-z\d-]{0,62}\/[a-z\d][\w.-]{0,252})\b(?!\/)/i;

function leaseLine(
  kind: 'election-started' | 'lease-acquired' | 'lease-lost',
  words: string,
): Wording<Milestone> {
  return {
    pattern: new RegExp(String.raw`^${words}\b(?: {1,2}([\w-]{0,63}/[\w.-]{0,252}\w))?`, 'i'),
    read: ({ fields }, match) => ({ kind, lease: match[1] ?? fields.lock ?? null }),
  };
}

/** The type is in the message through 0.32, and in a field after that. */
function typeOf(record: LogRecord, match: RegExpExecArray): string | undefined {
  return match[1] ?? record.fields.type;
}

function listed(type: string | undefined): Milestone | null {
  return type ? { kind: 'source-listed', source: shortKind(type) } : null;
}

function watchFailed(record: LogRecord, match: RegExpExecArray): Milestone | null {
  const error = match.input.slice(match.index + match[0].length);
  const list = LIST_PREFIX.exec(error);
  const type = typeOf(record, match) ?? list?.[1];
  const cause = error.slice(list?.[0].length ?? 0) || record.message;
  // A metadata informer has one type for every kind.
  const resource = type?.endsWith('.PartialObjectMetadata') && /^[a-z]+(?=\S* is forbidden)/.exec(cause)?.[0];
  return sourceFailing(resource || type, cause);
}

function syncStarted(record: LogRecord, match: RegExpExecArray, rawLine: string): Milestone {
  const loop = match[1] ?? loopOf(record);
  // Authors copy these words for waits of their own, and log no end to them.
  const isLibrary =
    record.message.startsWith('Waiting for caches to sync') &&
    (loop !== null || rawLine.includes('shared_informer.go'));
  return { kind: 'sync-started', loop, ...(isLibrary && { endIsLogged: true }) };
}

// It names its informers only at verbosity 3, and exports workqueue metrics only if the program registers
// them. Each program words its own reconcile errors, so whyz goes by errors that repeat.
export const clientGo: Framework = {
  name: 'client-go',
  signature: /\b(?:reflector|shared_informer|leaderelection)\.go:\d/,
  milestones: [
    leaseLine('election-started', 'attempting to acquire leader lease'),
    leaseLine('lease-acquired', 'successfully (?:acquired|recovered) lease'),
    leaseLine('lease-lost', 'failed to renew lease'),
    ...means<Milestone>({ kind: 'lease-lost', lease: null }, /(?:^|: )leader ?election lost\b/i),
    { pattern: /^Waiting for (?:informer )?caches to sync(?: for (.{1,200})|\.{0,3})$/i, read: syncStarted },
    {
      pattern: /^Waiting$/,
      read: (record) =>
        /cache|sync|informer/i.test(record.fields.for ?? '')
          ? { kind: 'sync-started', loop: loopOf(record) }
          : null,
    },
    {
      pattern: /^Caches are synced(?: for (.{1,200}))?$/i,
      read: (record, match) => ({ kind: 'sync-finished', loop: match[1] ?? loopOf(record) }),
    },
    {
      pattern: /^(?:Unhandled Error: )?unable to sync caches(?: for ([^:]{1,200}))?(?:$|: )/i,
      read: (record, match) => (wasCancelled(match.input) ? null : syncTimedOut(match[1] ?? loopOf(record))),
    },
    {
      pattern: /^Timed out waiting(?:$|: )/,
      read: (record, { input }) => {
        const { instances } = record.fields;
        if (instances === undefined || wasCancelled(input)) return null;
        const type = ANY_TYPE.exec(instances)?.[1];
        return {
          kind: 'sync-timed-out',
          loop: loopOf(record),
          source: type ? shortKind(type) : null,
          stage: null,
        };
      },
    },
    {
      pattern: new RegExp(`^(?:Starting reflector|Listing and watching)(?: ${TYPE}|$)`),
      read: (record, match) => {
        const type = typeOf(record, match);
        return type ? { kind: 'source-started', loop: null, source: shortKind(type) } : null;
      },
    },
    {
      pattern: new RegExp(`^Caches populated(?: for ${TYPE}|$)`),
      read: (record, match) => listed(typeOf(record, match)),
    },
    { pattern: /^Done waiting$/, read: ({ fields }) => listed(ANY_TYPE.exec(fields.instance ?? '')?.[1]) },
    { pattern: /^(?:Failed to watch|watch-list failed - backing off)(?:: |$)/, read: watchFailed },
    // Only after a reflector's origin: a reconciler's own failed list is not a source's.
    {
      pattern: new RegExp(
        String.raw`(?:^|:\d{1,9}: |^Unhandled Error: (?:\S{1,300}: )?)[Ff]ailed to (?:watch|list) ${TYPE}: `,
      ),
      read: watchFailed,
    },
  ],
  reconciles: [
    ...means({ failed: true }, /^(?:Unhandled Error: )?(?:[Ee]rror syncing\b|sync "[^"]{1,320}" failed)/),
    ...means({ failed: false }, /^Successfully synced\b/),
  ],
  origin: ({ fields, message, error }) => ({
    object:
      fields.key ??
      Object.entries(fields).find(([key, value]) => KEY.test(value) && !NOT_A_KEY.test(key))?.[1] ??
      KEY_IN_TEXT.exec(`${message}: ${error ?? ''}`.slice(0, 500))?.[1] ??
      objectName(fields.namespace, fields.name),
  }),
  // Programs put a prefix of their own before these.
  metrics: (
    [
      [/(?:^|_)workqueue_depth$/, 'depth'],
      [/(?:^|_)workqueue_adds_total$/, 'adds'],
      [/(?:^|_)workqueue_retries_total$/, 'retries'],
      [/(?:^|_)workqueue_work_duration_seconds_count$/, 'workCount'],
      [/(?:^|_)workqueue_work_duration_seconds_sum$/, 'workSeconds'],
      [/(?:^|_)workqueue_longest_running_processor_seconds$/, 'longestRunningSeconds'],
    ] as const
  ).map(([metric, queue]) => ({ metric, queue, by: ['name', 'queue_name', 'queue'] })),
  phrases: {
    survivable:
      /^(?:Unhandled Error: )?couldn't get resource list for|Unable to (?:write|record) event|Server rejected event|Neither --kubeconfig nor --master|watch of \S{1,200} ended with|^The watchlist request ended|creating (?:leader election record|lease lock).{0,400}already exists|Failed to update (?:lock|lease)(?: optimistically|.{0,600}the object has been modified)|^Trace\[\d|^(?:Throttling request|Waited for \d)/,
    apiClient:
      /\?timeout=32s|failed to (?:list|watch) \*|resource lock|lease lock|server (?:groups|version|APIs)|API Group-Resources|server API group list|restmapping/,
    packages: /^k8s\.io\/(?:client-go|apimachinery|api|klog|utils)[/.]/,
    workerFrame: /\.processNextWorkItem$/,
    handlerFrame: /\(\*processorListener\)\.run/,
    syncFrame: /\.WaitFor(?:Named)?CacheSync/,
    electionFrame: /\(\*LeaderElector\)\.(?:acquire|renew)/,
    panics: /^Observed a panic(?:: )?/,
    eventDropped:
      /^(?:Server rejected event|Unable to write event[^]{0,4000}retry limit exceeded|unable to record event: too many queued)/,
    eventRetried: /^Unable to write event[^]{0,4000}may retry after sleeping/,
    informerGauge: /^informer_queued_items$/,
    leaderGauge: /^leader_election_master_status$/,
  },
};
