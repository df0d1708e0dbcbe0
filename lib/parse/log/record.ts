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
