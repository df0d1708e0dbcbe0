import type { Attention } from '../../lib/observations/observation';

const SECOND = 1000;
const KILOBYTE = 1024;
const MEGABYTE = 1024 * KILOBYTE;

/** How often each pod's attention is asked for, and so the shortest interval of all. */
export const TICK_MS = SECOND;

/** A dead server is noticed within the interval plus the timeout. */
export const HEARTBEAT = { intervalMs: 5 * SECOND, timeoutMs: 8 * SECOND, retryMs: 2 * SECOND };

export const FRESHNESS = {
  /** A watch may be closed for this long before its data is called stale. */
  graceMs: 3 * SECOND,
  /** A watch must be open again for this long before its data is called current. */
  settleMs: 1500,
  /** After an outage, the cluster is called live once all has caught up, or after this long. */
  resyncPatienceMs: 10 * SECOND,
  /** A longer time between two ticks was a sleep. */
  sleepMs: 10 * SECOND,
  /** A watch that has spoken this recently is not doubted. */
  trustedMs: 6 * SECOND,
  /** Between two reopenings of everything on mere suspicion. */
  suspicionRestMs: 60 * SECOND,
  /** The watches that verdicts rest on are renewed after this long without even a bookmark. */
  quietLimitMs: 150 * SECOND,
};

/** How long after the lists the first look at the pods may take. */
export const INITIAL_LIST_PATIENCE_MS = 10 * SECOND;

/** The longest that controllers with all their pods wait for those without. */
export const HEAD_START_MS = 300;

/** A one-off initial list that ends within this time opens no stream that it would not live to use. */
export const SNAPSHOT_MS = 15 * SECOND;

/** For all reads of the API server together. The burst covers the initial list of about 50 controllers. */
export const RATE_LIMIT = { perSecond: 150, burst: 600 };

/**
 * Of logs and probes, in one turn of the event loop: a burst of them holds up everything else.
 * Watches are exempt, since one that is slow to reopen makes its data stale.
 */
export const STARTS_PER_TURN = 3;

/** Each holds a page in memory, and over HTTP/1.1 a connection. */
export const MAX_CONCURRENT_LISTS = 12;

/** How many namespaces' lists become one. Fewer are not worth a scan of the cluster, and more make too long a URL. */
export const MERGED_LISTS = { fewest: 4, most: 60 };

/** A controller with more has its pods listed page by page. */
export const MAX_UNPAGED_PODS = 500;

export const LEASE_RENEWAL_INTERVAL_MS = 5 * SECOND;

/** In each namespace: events that are kept in case their subject turns out to be a controller. */
export const MAX_STRAY_EVENTS = 1000;

/**
 * A namespace with this many events about other things is crowded, and its events are asked for pod by pod.
 * The API server reads them all for each such request, so that is only for a few pods.
 */
export const CROWDED_EVENTS = { strays: 400, maxPods: 8 };

/** Beyond this many nodes, one watch on all of them is cheaper than one on each. */
export const MAX_NODE_WATCHES = 20;

/** Between tries at what is refused outside the watched namespaces. */
export const OUT_OF_SCOPE_RETRY_MS = 600_000;

/** For each controller, since its log could name any number. */
export const MAX_NAMED_LEASES = 8;

/** For each controller, the newest. */
export const MAX_REVISIONS = 10;

export const PROBES = {
  budget: { perSecond: 50, burst: 200, concurrency: 32 },
  intervalMs: { urgent: SECOND, active: 3 * SECOND, steady: 30 * SECOND } satisfies Record<Attention, number>,
  /** An answer that takes this long sends the endpoint's next request to the `slow` queue. */
  slowMs: 2 * SECOND,
  /** For this long a process may have yet to open its ports. */
  justStartedMs: 3 * SECOND,
  readyz: { timeoutMs: 3 * SECOND, maxBytes: 64 * KILOBYTE },
  metrics: { timeoutMs: 5 * SECOND, maxBytes: 8 * MEGABYTE },
  maxCheckReasons: 5,
};

/** What whyz's scrapes may cost one endpoint. */
export const SCRAPES = {
  bytesPerSecond: 256 * KILOBYTE,
  /** The share of its time that it may spend on answering. */
  busyShare: 0.2,
  /** One that shows something of use is read at least as often as a steady pod's. */
  maxUsefulRestMs: PROBES.intervalMs.steady,
  /** For one that is too large or shows nothing of use. */
  maxRestMs: 3600 * SECOND,
  /** For one that shows nothing yet in a small answer, as a process may before its first work. */
  maxCheapRestMs: 120 * SECOND,
};

/** While no endpoint shows a queue, the wait between searches doubles up to this. */
export const MAX_ENDPOINT_SEARCH_REST_MS = 60 * SECOND;

export const MONITORS_REFRESH_MS = 300 * SECOND;

export const PROMETHEUS = {
  request: { timeoutMs: 10 * SECOND, maxBytes: 32 * MEGABYTE },
  /** The query is in the URL. */
  podsPerQuery: 40,
  intervalMs: { urgent: 5 * SECOND, active: 5 * SECOND, steady: 30 * SECOND } satisfies Record<
    Attention,
    number
  >,
  /** Above the longest usual scrape interval. An older reading is not the present. */
  staleMs: 150 * SECOND,
  pastMs: 900 * SECOND,
  /** A run that whyz has seen from this age on has no past worth asking for. */
  youngMs: 10 * SECOND,
  /** All that a one-off command waits for it. */
  patienceMs: 1500,
  retryMs: 15 * SECOND,
  searchAgainMs: 600 * SECOND,
};

export const METRICS_TOKEN = {
  /** The shortest that the API server grants. */
  lifeSeconds: 600,
  renewMs: 300 * SECOND,
  /** For the answer to whether an account may create TokenReviews. */
  trustMs: 60 * SECOND,
  maxAccounts: 5000,
  /** An account that is missing is asked for no more often than this. */
  missingMs: 10 * SECOND,
};

export const LOGS = {
  budget: { perSecond: 20, burst: 200, concurrency: 12 },
  maxLineLength: 16 * KILOBYTE,
  batchLines: 500,
  /** The rest between reads of a followed log, in which its lines gather into one batch. */
  batchMs: 50,
  readTimeoutMs: 20 * SECOND,
  headBytes: 256 * KILOBYTE,
  /** A crash can end in a long stack dump, with its cause at the top. */
  tailLines: { running: 1000, ended: 5000 },
  tailBytes: MEGABYTE,
  /** A run is followed while it is this young, whatever its attention. */
  youngMs: 120 * SECOND,
  catchUpMs: 120 * SECOND,
  /** For a log that deserves following, but floods or finds no free stream. */
  unfollowedMs: 10 * SECOND,
  /** The rest from following doubles up to this, while each stream breaks at once. */
  maxUnfollowedMs: 300 * SECOND,
  maxFollowed: 100,
  /** A stream can go silent without closing, so it is reopened. */
  followMs: 300 * SECOND,
  /** Sooner when a starting process says nothing, which would pass for a hang. It doubles each time. */
  firstQuietMs: 10 * SECOND,
  flood: { bytes: 512 * KILOBYTE, windowMs: 10 * SECOND, restMs: 60 * SECOND },
  maxRetryMs: 30 * SECOND,
  /** For the log of an ended run that the kubelet says it does not have. */
  maxRefusals: 3,
};

export const ANSWERS = {
  /** A question that pauses for less than this is not a new one. */
  rememberMs: 90 * SECOND,
  /** For each controller. */
  maxOpen: { 'object-count': 40, permission: 20, 'waiting-pods': 10 },
  stacks: {
    request: { timeoutMs: 5 * SECOND, maxBytes: 8 * MEGABYTE },
    maxForFullDump: 2000,
    maxStacks: 50,
    maxFrames: 30,
    /** Tries on successive ticks, before they slow down. */
    promptTries: 5,
    retryMs: 30 * SECOND,
  },
  objectCount: { refreshMs: 60 * SECOND, urgentMs: 5 * SECOND, discoveryMs: 600 * SECOND },
  /** It is worked out from watches, and costs no request. */
  permission: { refreshMs: SECOND },
  waitingPods: { refreshMs: 4 * SECOND, followMs: 300 * SECOND, maxPods: 20 },
};
