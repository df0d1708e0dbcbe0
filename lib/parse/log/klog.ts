/** klog's text format: `I0102 15:04:05.123456       1 file.go:12] message`. */
import { toRecord } from './fields';
import { readPairs, readQuoted, type Fields } from './pairs';
import type { LogLevel, LogRecord } from './record';
import { parseTimestamp } from './timestamp';

const HEADER =
  /^(?:ERROR: logging before flag\.Parse: )?([IWEF])(\d\d)(\d\d) (\d\d:\d\d:\d\d(?:\.\d{1,9})?) {1,10}\d{1,10} [^\s\]]{1,300}\] ?/;
/** The logr adapter writes `logger/name "msg"="text" "key"="value"`. */
const LOGR_BODY = /^(?:([^\s"]{1,200}?):? {1,2}| )?(?="(?:msg|level)"=)/;
const LEVELS: Record<string, LogLevel> = { I: 'info', W: 'warning', E: 'error', F: 'fatal' };

/** The header has no year, so take the one that puts the line nearest to the reference. */
function nearestTime(monthToSecond: string, referenceTime: number): number | null {
  const year = new Date(referenceTime).getUTCFullYear();
  const time = parseTimestamp(`${year}-${monthToSecond}`);
  const halfYear = 183 * 24 * 3_600_000;
  if (time === null || Math.abs(time - referenceTime) <= halfYear) return time;
  return parseTimestamp(`${time > referenceTime ? year - 1 : year + 1}-${monthToSecond}`);
}

/** `"message" key="value"`; null for free text, even if it opens with a quoted word. */
export function readStructuredBody(body: string): { message: string; fields: Fields } | null {
  if (!body.startsWith('"')) return null;
  const { value, end } = readQuoted(body, 0);
  const rest = body.slice(end);
  if (rest !== '' && !/^ (?:[^\s=]{1,100}|"?\w{1,20} \w{1,20}"?)=/.test(rest)) return null;
  return { message: value, fields: readPairs(rest, 0).fields };
}

export function parseKlogLine(line: string, referenceTime: number | null): LogRecord | null {
  const match = HEADER.exec(line);
  if (!match) return null;
  const [header, letter = '', month, day, clock] = match;
  const level = LEVELS[letter];
  const time = referenceTime === null ? null : nearestTime(`${month}-${day}T${clock}`, referenceTime);
  const body = line.slice(header.length);

  const logr = LOGR_BODY.exec(body);
  if (logr) return toRecord('klog', { level, time, logger: logr[1] }, readPairs(body, logr[0].length).fields);
  const structured = readStructuredBody(body);
  return toRecord('klog', { level, time, message: structured?.message ?? body }, structured?.fields);
}
