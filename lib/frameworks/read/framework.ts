import type { LoopReading, QueueReading } from '../../observations/readings';
import type { LogRecord } from '../../parse/log/record';

/** What a control loop reconciles. A built-in kind of the core group has the empty group. */
export interface LoopKind {
  kind: string;
  group: string;
}

/**
 * What a line says about a controller's start. `loop` is the control loop's name, and `source`
 * a watched kind in its short form (`ConfigMap`).
 */
export type Milestone =
  | { kind: 'manager-starting' }
  | { kind: 'server-started'; server: 'probe' | 'metrics' | 'pprof' | 'webhook'; address: string | null }
  | { kind: 'election-started'; lease: string | null }
  | { kind: 'lease-acquired'; lease: string | null }
  | { kind: 'lease-lost'; lease: string | null }
  /** It names the leader, which may be itself. With no name, the leader is another. */
  | { kind: 'leader-seen'; holder: string | null }
  | { kind: 'source-started'; loop: string | null; source: string }
  /** Listed, though its handlers may still be running. */
  | { kind: 'source-listed'; source: string }
  /** A list or watch of this kind failed, or the kind is not served. */
  | { kind: 'source-failing'; source: string; error: string }
  /** It goes on without this kind. `resumes`: it takes the kind up by itself once that is served. */
  | { kind: 'source-skipped'; source: string; why: 'not-served' | 'denied'; resumes?: true }
  | { kind: 'sync-started'; loop: string | null; endIsLogged?: true }
  | { kind: 'sync-finished'; loop: string | null }
  /** `source` is the kind that the message names, which may be an innocent one. */
  | {
      kind: 'sync-timed-out';
      loop: string | null;
      source: string | null;
      stage: 'cache' | 'handler' | null;
      /** Each source of the loop reports its own timeout. */
      perSource?: true;
    }
  /** It has this loop, and will not say whether that syncs. */
  | { kind: 'loop-started'; loop: string }
  /** `kinds` is how many it watches, where the line lists them. */
  | {
      kind: 'workers-started';
      loop: string | null;
      workers: number | null;
      reconciles?: LoopKind;
      kinds?: number;
    }
  /** A line of a library's own helper loop, whose wait may be logged without its name. */
  | { kind: 'helper'; starts: boolean }
  /** The process began to stop; what follows is noise. */
  | { kind: 'shutdown' }
  /** A line that a health probe causes, ours included. It is not activity. */
  | { kind: 'probe-echo' };

/** How one reconcile ended. */
export interface Reconcile {
  failed: boolean;
  /** When the next try comes, where the line says so. Infinity: it has given up. */
  retryMs?: number;
  /** It only adds that to the error which was logged before it. */
  isPostscript?: true;
  /** Where one object has several handlers, which succeed and fail apart. */
  handler?: string;
  /** The loop has one item of work and no objects. */
  wholeLoop?: true;
}

/** The loop that wrote a line, and the object that it was working on, as `NAMESPACE/NAME` or `NAME`. */
export interface Origin {
  loop: string | null;
  object: string | null;
}

/** One way in which a framework words something. */
export interface Wording<Meaning> {
  /** Tried on `message: error`, or on the message alone when there is no error. */
  pattern: RegExp;
  /** Null when, on a closer look, the line means nothing; no later wording is tried. */
  read: (record: LogRecord, match: RegExpExecArray, rawLine: string) => Meaning | null;
}

interface Series {
  metric: RegExp;
  /** The labels that may name the queue or loop. Without any, the first group of `metric` does. */
  by?: string[];
  /** Only the series with these label values. */
  where?: Record<string, RegExp>;
}

export type MetricFamily = Series &
  (
    | { queue: Exclude<keyof QueueReading, 'name' | 'loop'>; loop?: never; feeds?: string }
    | { loop: Exclude<keyof LoopReading, 'name'>[]; queue?: never }
  );

/** Words that the rules look for. Each is the union of what all frameworks give. */
export interface Phrases {
  /** Errors that it retries, or carries on without: they never end a process. */
  survivable: RegExp;
  /** An error that came from its Kubernetes client, whatever the address. */
  apiClient: RegExp;
  /** The names of its own functions in a stack. */
  packages: RegExp;
  /** The functions that show what a goroutine is there for. */
  workerFrame: RegExp;
  handlerFrame: RegExp;
  managerFrame: RegExp;
  syncFrame: RegExp;
  electionFrame: RegExp;
  /** Loops and queues that it runs for itself, beside the controller's. */
  helpers: RegExp;
  /** It exits right after this. */
  exits: RegExp;
  /** It logs a panic with these words, and then raises it again. */
  panics: RegExp;
  /** It speaks of a signal however it stops. */
  falseSignal: RegExp;
  stopBegins: RegExp;
  stopEnds: RegExp;
  eventDropped: RegExp;
  eventRetried: RegExp;
  /** The first group is the type whose list did not arrive. */
  unlisted: RegExp;
  /** The readiness check that names the informers that it waits for. */
  informerCheck: RegExp;
  /** The gauge that is 1 while it leads. */
  leaderGauge: RegExp;
  /** The objects that wait for an informer's handlers, by the label `resource`. */
  informerGauge: RegExp;
}

/** What whyz knows of a framework, a library, or a program that stands on none. */
export interface Framework {
  name: string;
  /** Found in a raw line that only it writes. Wordings and metrics are read without it; defaults are not. */
  signature?: RegExp;
  milestones?: Wording<Milestone>[];
  reconciles?: Wording<Reconcile>[];
  /** Reads what it can from any line. */
  origin?: (record: LogRecord) => Partial<Origin> | null;
  metrics?: MetricFamily[];
  phrases?: Partial<Phrases>;
  /** Where it serves metrics unless told otherwise. */
  metricsPort?: number;
  syncTimeoutMs?: number;
  /** It logs every reconcile, so a loop without such lines has had no work. */
  logsEveryReconcile?: true;
  election?: {
    /** It outlives the loss of a lease. */
    standsAgain?: true;
    /** `share`: replicas divide the work by leases. `serve`: all work, and a lease covers only a side job. */
    followers?: 'share' | 'serve';
    /** It stands for election only once it has synced. */
    afterSync?: true;
  };
}
