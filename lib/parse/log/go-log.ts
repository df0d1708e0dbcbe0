/** Go's `log` package, and what is built on it: slog's default handler and `[INFO]` prefixes. */
import { toRecord } from './fields';
import { parseLevel } from './level';
import { splitTrailingPairs } from './pairs';
import type { LogRecord } from './record';
import { parseTimestamp } from './timestamp';

const HEADER =
  /^((?:\d{4}[/-]\d\d[/-]\d\d )?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?) (?:[\w./-]{1,200}\.go:\d{1,9}: )?/;
const BRACKETED_LEVEL = /^\[([A-Za-z]{3,8})\] {1,8}(?:(plugin\/[\w-]{1,60}): )?/;
const SLOG_LEVEL = /^([A-Z]{4,7}(?:[+-]\d{1,3})?) {1,8}/;

export function parseGoLogLine(line: string): LogRecord | null {
  const header = HEADER.exec(line);
  const time = parseTimestamp(header?.[1] ?? '');
  const body = line.slice(header?.[0].length ?? 0);

  const bracketed = BRACKETED_LEVEL.exec(body);
  const prefix = bracketed ?? (header && SLOG_LEVEL.exec(body));
  const level = parseLevel(prefix?.[1] ?? '');
  if (!prefix || level === null) return header && toRecord('go-log', { time, message: body });

  const rest = body.slice(prefix[0].length);
  if (bracketed) return toRecord('go-log', { level, time, logger: bracketed[2], message: rest });
  const { message, fields } = splitTrailingPairs(rest);
  return toRecord('go-log', { level, time, message }, fields);
}
