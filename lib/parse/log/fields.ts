import { parseLevel } from './level';
import type { Fields } from './pairs';
import type { LogEncoding, LogRecord } from './record';
import { parseTimestamp } from './timestamp';

type Header = Partial<Pick<LogRecord, 'level' | 'time' | 'logger' | 'message'>>;

function readError(text: string): string | null {
  // A lone `<` opens klog's multi-line value, which follows on lines of its own.
  return ['', 'null', '<nil>', '<'].includes(text) ? null : text.trimEnd();
}

/** Makes a record of a line's header and fields. What the header lacks is sought in the fields. */
export function toRecord(encoding: LogEncoding, header: Header, given: Fields = {}): LogRecord {
  const taken: string[] = [];
  /** The first of these fields that can be read. */
  function take<Value>(keys: string[], read: (text: string) => Value | null): Value | null {
    for (const key of keys) {
      const text = given[key];
      const value = text === undefined ? null : read(text);
      if (value === null) continue;
      taken.push(key);
      return value;
    }
    return null;
  }
  return {
    encoding,
    level:
      header.level ??
      take(['level', 'lvl', 'severity', 'log.level', 'levelname', '@level', 'LogLevel'], parseLevel),
    time: header.time ?? take(['ts', 'time', 'timestamp', '@timestamp', 't', 'asctime'], parseTimestamp),
    logger: header.logger ?? take(['logger', 'Category'], String),
    message: (
      header.message ??
      take(['msg', 'message', '@message', 'Message', 'event'], String) ??
      ''
    ).trimEnd(),
    error: take(['error', 'err', 'Error', 'error.message'], readError),
    // Deleting them from a copy would make it a hash table, several times the size.
    fields: Object.fromEntries(Object.entries(given).filter(([key]) => !taken.includes(key))),
  };
}
