import { pino, type Logger } from 'pino';
import { redact } from '../../lib/parse/redact';
import { oneLine } from '../../lib/text/clean';

export type LogFormat = 'text' | 'json';
export type OwnLogLevel = 'debug' | 'info' | 'warn' | 'error';

/** Flat on purpose: a request, an error or an object from the cluster cannot be passed whole. */
export type LogFields = Record<string, string | number | boolean>;

export interface Log {
  format: LogFormat;
  write(level: OwnLogLevel, message: string, fields?: LogFields): void;
}

/** One line for each record. Messages may quote a plugin or a server, so they are cleaned and redacted. */
export function createLog(format: LogFormat, level: OwnLogLevel, output: (line: string) => void): Log {
  const logger: Logger = pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    { write: (record) => output(format === 'json' ? record : asText(record)) },
  );
  return {
    format,
    write(severity, message, fields = {}): void {
      const entries = Object.entries(fields).map(([name, value]) => [
        name,
        typeof value === 'string' ? harmless(value) : value,
      ]);
      logger[severity](Object.fromEntries(entries), harmless(message));
    },
  };
}

function harmless(text: string): string {
  return redact(oneLine(text));
}

function asText(record: string): string {
  return `whyz: ${(JSON.parse(record) as { msg: string }).msg}\n`;
}
