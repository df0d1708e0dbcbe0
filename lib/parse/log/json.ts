/** JSON lines, as zap, logrus, slog, component-base, pino, tracing and the JVM's encoders write them. */
import { matchAt } from '../text';
import { toRecord } from './fields';
import { isStackLine } from './frames';
import { readQuoted, type Fields } from './pairs';
import type { LogRecord } from './record';

const KEY = /[{,] ?"([^"\\]{1,100})": ?/y;
const SCALAR = /[\w.+-]{1,40}/y;
const THROWN = ['exception', 'Exception', 'exc_info', 'stack_trace', 'error.stack_trace', 'thrown', 'stack'];
const THROWN_PARTS = ['type', 'name', 'exceptionType', 'message', 'code', 'statusCode', 'body'];
const MAX_CAUSES = 5;

export function readJsonFields(text: string): Fields | null {
  if (!text.startsWith('{') || !text.endsWith('}')) return null;
  try {
    const fields = JSON.parse(text) as Record<string, unknown>;
    for (const key in fields) if (typeof fields[key] !== 'string') fields[key] = JSON.stringify(fields[key]);
    return fields as Fields;
  } catch {
    return null;
  }
}

/** The fields of an object that was cut short. A nested value runs to the end. */
export function readCutJsonFields(text: string): Fields | null {
  const pairs: [string, string][] = [];
  let at = 0;
  for (let key = matchAt(text, KEY, at); key; key = matchAt(text, KEY, at)) {
    at += key[0].length;
    const bare = matchAt(text, SCALAR, at)?.[0] ?? text.slice(at);
    const { value, end } = text[at] === '"' ? readQuoted(text, at) : { value: bare, end: at + bare.length };
    pairs.push([key[1] ?? '', value]);
    at = end;
  }
  return pairs.length > 0 ? Object.fromEntries(pairs) : null;
}

/** An exception, given as an object or as a printed stack, without its frames. */
function describeThrown(text: string, depth: number = 0): string {
  const thrown = readJsonFields(text);
  if (!thrown) {
    const lines = text.split('\n');
    const isPython = text.startsWith('Traceback ');
    const said = lines.filter(
      (line) => !isStackLine(line) && !(isPython && /^(?:\s|Traceback |$)/.test(line)),
    );
    return said.join('\n');
  }
  if (!thrown.message) return text;
  const cause = thrown.cause && depth < MAX_CAUSES ? [describeThrown(thrown.cause, depth + 1)] : [];
  return [...THROWN_PARTS.flatMap((key) => thrown[key] || []), ...cause].join(': ');
}

function errorOf({ error, fields }: LogRecord): string | null {
  if (error !== null) return error.startsWith('{') ? describeThrown(error) : error;
  const thrown = THROWN.map((key) => fields[key]).find((text) => text && /Error|Exception/.test(text));
  // A Go stack names no error, whatever its functions are called.
  return thrown && !/\.go:\d/.test(thrown) ? describeThrown(thrown) : null;
}

/** Rust's tracing nests the message with the other fields. */
function withNestedFields(given: Fields): Fields {
  const inner = readJsonFields(given.fields ?? '');
  if (!inner) return given;
  const outer = { ...given };
  delete outer.fields;
  return { ...inner, ...outer };
}

export function parseJsonLine(line: string): LogRecord | null {
  if (!line.startsWith('{')) return null;
  const whole = readJsonFields(line);
  const given = whole ?? readCutJsonFields(line);
  if (!given) return null;
  const fields = withNestedFields(given);
  const record = toRecord('json', {}, fields);
  if (!whole && record.message === '' && record.error === null) return null;
  record.error = errorOf(record);
  if (record.level === null && 'ts' in fields && 'msg' in fields) {
    // component-base states no level: it gives every line a verbosity, except errors.
    if (fields.v !== undefined) record.level = Number(fields.v) > 0 ? 'debug' : 'info';
    else if ('caller' in fields || record.error !== null) record.level = 'error';
  }
  return record;
}
