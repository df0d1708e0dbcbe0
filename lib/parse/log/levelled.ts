/** `TIME [thread] LEVEL source - message` and its kin, as Java, Python, Rust and Node loggers write it. */
import { matchAt } from '../text';
import { toRecord } from './fields';
import { parseLevel } from './level';
import type { LogRecord } from './record';
import { parseTimestamp } from './timestamp';

const DATE = String.raw`\d{4}[-/.]\d\d[-/.]\d\d[T ]|\d\d[-/ ]\w{2,3}[-/ ]\d{4} |[A-Z][a-z]{2} {1,2}\d{1,2},? (?:\d{4} )?`;
const CLOCK = String.raw`\d{1,2}:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?(?:Z|UTC|[AP]M|[+-]\d\d:?\d\d))?`;
const TIME = new RegExp(String.raw`^\[?(?:((?:${DATE})?${CLOCK})| {0,8}\d{1,9}\.\d{1,9}s)\]?:?[ \t]{0,16}`);
/** A small word is a level only where brackets or a colon set it apart from a sentence. */
const LEVEL =
  /(?:[[(<] {0,4}([A-Za-z]{3,8}) {0,8}[\])>]:?|([A-Z]{3,8})(?::|[ \t]|$)|([a-z]{4,7}): )[ \t]{0,16}/y;
const BRACKETED = /\[[^\]]{1,120}\] {0,16}/y;
const COLUMN = /(?:\[[^\]]{1,120}\] {0,16}|(?:[-|]|[\w.:$/-]{1,120}) {1,16})/y;
const MAX_COLUMNS = 4;

/** What stands between the level and the message. */
const SOURCES = [
  /^\d{1,9} --- (?:\[[^\]]{0,80}\] ){1,3}(\S{1,200}) {1,60}: /, // Spring
  /^\[([\w.$]{1,200})\] \([^)]{1,120}\) /, // Quarkus
  /^(?:\[[^\]]{1,120}\] {1,8})?([A-Za-z][\w$]{0,80}(?:(?:\.[\w$]{1,80}){1,20}(?::\d{1,6})?|:\d{1,6})) {1,40}-{1,2} /, // logback, log4j
  /^([a-z_]\w{0,60}(?:::\w{1,60}){0,12}) {0,8}\] /, // env_logger
  /^([a-z_]\w{0,60}(?:::\w{1,60}){1,12}): /, // tracing
  /^\[\d{1,9}\] ([\w/.-]{1,120}\.go) \d{1,9}: /,
];

/** Moves the name of the class or module that logged out of the message. */
export function withoutSource(record: LogRecord): LogRecord {
  if (record.logger !== null || record.level === null) return record;
  for (const source of SOURCES) {
    const match = source.exec(record.message);
    if (match) return { ...record, logger: match[1] ?? null, message: record.message.slice(match[0].length) };
  }
  return record;
}

export function parseLevelledLine(line: string): LogRecord | null {
  const stamp = TIME.exec(line);
  let at = stamp?.[0].length ?? 0;
  for (let column = 0; column <= MAX_COLUMNS; column += 1) {
    const match = matchAt(line, LEVEL, at);
    const word = match?.[1] ?? match?.[2] ?? match?.[3] ?? '';
    // `panic: ` is the Go runtime's, and no logger's.
    const level = word === 'panic' ? null : parseLevel(word);
    if (match && level && (match[3] === undefined || column <= 1)) {
      const message = line.slice(at + match[0].length).replace(/^[-|] {1,8}/, '');
      return toRecord('levelled', { level, time: parseTimestamp(stamp?.[1] ?? ''), message });
    }
    const skipped = matchAt(line, stamp ? COLUMN : BRACKETED, at);
    if (!skipped) return null;
    at += skipped[0].length;
  }
  return null;
}
