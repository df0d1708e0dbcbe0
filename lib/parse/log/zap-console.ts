/** zap's console format: time, level, logger, caller, message and JSON fields, between tabs. */
import { toRecord } from './fields';
import { readCutJsonFields, readJsonFields } from './json';
import { parseLevel } from './level';
import type { Fields } from './pairs';
import type { LogRecord } from './record';
import { parseTimestamp } from './timestamp';

const HEADER = /^(?:(\d[\d.:+TZe-]{8,40})[\t ]{1,16})?([A-Za-z]{4,7}|level\(-\d{1,3}\))([\t ]{1,16})/i;
const FIELDS_START = /[\t ]\{"/g;
const CALLER = /^\S{1,300}\.go:\d{1,9}$/;
const LOGGER = /^[\w./-]{1,200}$/;
/** The message may hold JSON of its own, but trying every brace would be quadratic. */
const MAX_FIELD_STARTS = 4;

function splitFields(body: string): { text: string; fields: Fields } {
  let tries = 0;
  for (const { index } of body.matchAll(FIELDS_START)) {
    const fields = readJsonFields(body.slice(index + 1));
    if (fields) return { text: body.slice(0, index).trimEnd(), fields };
    if (++tries === MAX_FIELD_STARTS) break;
  }
  const start = body.endsWith('}') ? -1 : body.search(FIELDS_START);
  const cut = start < 0 ? null : readCutJsonFields(body.slice(start + 1));
  return cut ? { text: body.slice(0, start).trimEnd(), fields: cut } : { text: body, fields: {} };
}

export function parseZapConsoleLine(line: string): LogRecord | null {
  const match = HEADER.exec(line);
  if (!match) return null;
  const [header, stamp = '', levelName = '', gap] = match;
  const time = parseTimestamp(stamp);
  const level = parseLevel(levelName);
  if (level === null || (time === null && gap !== '\t')) return null;

  const { text, fields } = splitFields(line.slice(header.length));
  // Text copied from a terminal has spaces where the tabs were.
  const columns = text.split(gap === '\t' ? '\t' : / {2,}/);
  const first = columns[0] ?? '';
  const hasLogger = columns.length > 1 && LOGGER.test(first) && !columns[1]?.startsWith('{"');
  const logger = hasLogger ? columns.shift() : null;
  if (columns.length > 1 && CALLER.test(columns[0] ?? '')) fields.caller = columns.shift() ?? '';
  return toRecord('zap-console', { level, time, logger, message: columns.join(' ') }, fields);
}
