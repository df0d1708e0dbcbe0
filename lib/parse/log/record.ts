export type LogLevel = 'debug' | 'info' | 'warning' | 'error' | 'fatal';

export type LogEncoding = 'klog' | 'json' | 'zap-console' | 'logfmt' | 'go-log' | 'levelled' | 'plain';

/** One log line, whatever its encoding. */
export interface LogRecord {
  encoding: LogEncoding;
  /** Null when the line states none. */
  level: LogLevel | null;
  /** The line's own timestamp. */
  time: number | null;
  logger: string | null;
  /** Unescaped. For a plain line, the line. */
  message: string;
  /** The `error` or `err` field, unescaped. */
  error: string | null;
  /** The other fields; nested values stay JSON text. */
  fields: Record<string, string>;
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
  /** `Starting EventSource`, or a reflector starting. */
  | { kind: 'source-started'; loop: string | null; source: string }
  /** `Caches populated`: listed, though its handlers may still be running. */
  | { kind: 'source-listed'; source: string }
  /** A list or watch of this kind failed, or the kind is not served. */
  | { kind: 'source-failing'; source: string; error: string }
  /** client-go's `Waiting for caches to sync` and `Caches are synced`. */
  | { kind: 'sync-started'; loop: string | null }
  | { kind: 'sync-finished'; loop: string | null }
  /** `source` is the kind that the message names, which may be an innocent one. */
  | { kind: 'sync-timed-out'; loop: string | null; source: string | null; stage: 'cache' | 'handler' | null }
  | { kind: 'workers-started'; loop: string | null; workers: number | null }
  /** The process began to stop; what follows is noise. */
  | { kind: 'shutdown' }
  /** A line that a health probe causes, ours included. It is not activity. */
  | { kind: 'probe-echo' };
