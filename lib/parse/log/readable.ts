import type { LogRecord } from './record';

/** Stack traces, timestamps, and the logger's own bookkeeping. */
const NOISE = new Set([
  ...['stacktrace', 'stack', 'stack_trace', 'errorVerbose', 'errVerbose'],
  ...['ts', 'time', 'timestamp', '@timestamp'],
  ...['caller', 'v', 'level'],
]);

function oneLine(text: string): string {
  const stack = text.search(/\ngoroutine \d{1,15} \[/);
  return (stack < 0 ? text : text.slice(0, stack))
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '')
    .join(' ');
}

function readableField([key, text]: [string, string]): string {
  const value = oneLine(text);
  const needsQuotes = value === '' || (/\s/.test(value) && !/^[[{]/.test(value));
  return `${key}=${needsQuotes ? `"${value}"` : value}`;
}

/** A record as one line for a person to read: `message: error key=value`. Nothing is escaped. */
export function readableLine(record: LogRecord): string {
  const said = [record.message, record.error ?? ''].map(oneLine).filter((part) => part !== '');
  const fields = Object.entries(record.fields).filter(([key]) => !NOISE.has(key));
  return [said.join(': '), ...fields.map(readableField)].join(' ').trim();
}
