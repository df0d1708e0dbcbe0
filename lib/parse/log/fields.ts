import { parseLevel } from './level';
import type { Fields } from './pairs';
import type { LogEncoding, LogRecord } from './record';
import { parseTimestamp } from './timestamp';

type Header = Partial<Pick<LogRecord, 'level' | 'time' | 'logger' | 'message'>>;

/** Removes and returns the first of these fields that can be read. */
function take<Value>(fields: Fields, keys: string[], read: (text: string) => Value | null): Value | null {
  for (const key of keys) {
    const text = fields[key];
    const value = text === undefined ? null : read(text);
    if (value === null) continue;
    delete fields[key];
    return value;
  }
  return null;
}

function readError(text: string): string | null {
  // A lone `<` opens klog's multi-line value, which follows on lines of its own.
  return ['', 'null', '<nil>', '<'].includes(text) ? null : text.trimEnd();
}

/** Makes a record of a line's header and fields. What the header lacks is sought in the fields. */
export function toRecord(encoding: LogEncoding, header: Header, given: Fields = {}): LogRecord {
  const fields = { ...given };
  return {
    encoding,
    level:
      header.level ??
      take(fields, ['level', 'lvl', 'severity', 'log.level', 'levelname', '@level', 'LogLevel'], parseLevel),
    time:
      header.time ?? take(fields, ['ts', 'time', 'timestamp', '@timestamp', 't', 'asctime'], parseTimestamp),
    logger: header.logger ?? take(fields, ['logger', 'Category'], String),
    message: (
      header.message ??
      take(fields, ['msg', 'message', '@message', 'Message', 'event'], String) ??
      ''
    ).trimEnd(),
    error: take(fields, ['error', 'err', 'Error', 'error.message'], readError),
    fields,
  };
}
