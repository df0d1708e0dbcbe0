import stripAnsi from 'strip-ansi';
import { parseDotnetLine } from './dotnet';
import { toRecord } from './fields';
import { parseGoLogLine } from './go-log';
import { parseJsonLine } from './json';
import { parseKlogLine, readStructuredBody } from './klog';
import { parseLevelledLine, withoutSource } from './levelled';
import { parseLogfmtLine } from './logfmt';
import { parseLogrusTerminalLine } from './logrus-terminal';
import type { LogRecord } from './record';
import { parseZapConsoleLine } from './zap-console';

type LineParser = (line: string, referenceTime: number | null) => LogRecord | null;

/** Go's `log` and the other languages' loggers open with the same date. */
function parseDatedLine(line: string): LogRecord | null {
  const record = parseGoLogLine(line);
  return record?.level ? record : (parseLevelledLine(line) ?? record);
}

const PARSERS: LineParser[] = [
  parseKlogLine,
  parseJsonLine,
  parseLogfmtLine,
  parseZapConsoleLine,
  parseLogrusTerminalLine,
  parseDotnetLine,
  parseDatedLine,
];

/** A program that points klog at its own logger gets klog's line as the message. */
function unwrapKlog(outer: LogRecord, referenceTime: number | null): LogRecord {
  if (outer.encoding === 'klog') return outer;
  const body = readStructuredBody(outer.message);
  const inner = body
    ? toRecord('klog', { message: body.message }, body.fields)
    : parseKlogLine(outer.message, referenceTime);
  if (!inner) return outer;
  return {
    encoding: outer.encoding,
    level: inner.level ?? outer.level,
    time: outer.time ?? inner.time,
    logger: inner.logger ?? outer.logger,
    message: inner.message,
    error: inner.error ?? outer.error,
    fields: { ...outer.fields, ...inner.fields },
  };
}

/**
 * Reads one line in whatever encoding it has: a container may mix several. `referenceTime` is
 * any time near the line's, and supplies the year that klog leaves out.
 */
export function parseLogLine(text: string, referenceTime: number | null): LogRecord {
  const uncoloured = stripAnsi(text);
  const line = uncoloured.trim();
  for (const parse of PARSERS) {
    const record = parse(line, referenceTime);
    if (!record) continue;
    const isFreeText = ['zap-console', 'go-log', 'levelled'].includes(record.encoding);
    return unwrapKlog(isFreeText ? withoutSource(record) : record, referenceTime);
  }
  return {
    encoding: 'plain',
    level: null,
    time: null,
    logger: null,
    message: uncoloured,
    error: null,
    fields: {},
  };
}
