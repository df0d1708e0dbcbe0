/** What logrus writes with colours on: `INFO[0003] message     key=value`. */
import { toRecord } from './fields';
import { parseLevel } from './level';
import { splitTrailingPairs } from './pairs';
import type { LogRecord } from './record';
import { parseTimestamp } from './timestamp';

const HEADER = /^([A-Z]{4,7}) {0,3}\[(\d[^\]]{3,40})\] /;

export function parseLogrusTerminalLine(line: string): LogRecord | null {
  const match = HEADER.exec(line);
  const level = parseLevel(match?.[1] ?? '');
  if (!match || level === null) return null;
  const { message, fields } = splitTrailingPairs(line.slice(match[0].length));
  return toRecord('logfmt', { level, time: parseTimestamp(match[2] ?? ''), message }, fields);
}
