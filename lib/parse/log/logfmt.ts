/** `key=value` lines, as logrus, slog and go-kit write them. */
import { toRecord } from './fields';
import { readPairs } from './pairs';
import type { LogRecord } from './record';

const OPENS_WITH_KEY = /^(?:[\w.@-]{1,40}|"\w{1,40}")=/;

export function parseLogfmtLine(line: string): LogRecord | null {
  if (!OPENS_WITH_KEY.test(line)) return null;
  const record = toRecord('logfmt', {}, readPairs(line, 0).fields);
  // Without any of these it is more likely a printed variable.
  return record.level !== null || record.time !== null || record.message !== '' ? record : null;
}
