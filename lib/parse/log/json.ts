/** JSON lines, as zap, logrus, slog and component-base write them. */
import { toRecord } from './fields';
import type { Fields } from './pairs';
import type { LogRecord } from './record';

export function readJsonFields(text: string): Fields | null {
  if (!text.startsWith('{') || !text.endsWith('}')) return null;
  try {
    const entries = Object.entries(JSON.parse(text) as Record<string, unknown>);
    return Object.fromEntries(
      entries.map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]),
    );
  } catch {
    return null;
  }
}

export function parseJsonLine(line: string): LogRecord | null {
  const fields = readJsonFields(line);
  if (!fields) return null;
  const record = toRecord('json', {}, fields);
  if (record.level === null && 'ts' in fields && 'msg' in fields) {
    // component-base states no level: it gives every line a verbosity, except errors.
    if (fields.v !== undefined) record.level = Number(fields.v) > 0 ? 'debug' : 'info';
    else if ('caller' in fields || record.error !== null) record.level = 'error';
  }
  return record;
}
