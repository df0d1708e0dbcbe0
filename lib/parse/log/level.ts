import type { LogLevel } from './record';

const SPELLINGS: [LogLevel, string[]][] = [
  ['debug', ['debug', 'debu', 'dbg', 'trace', 'trac']],
  ['info', ['info', 'inf', 'notice']],
  ['warning', ['warning', 'warn', 'wrn']],
  // zap's `dpanic` panics only in development.
  ['error', ['error', 'erro', 'err', 'dpanic']],
  ['fatal', ['fatal', 'fata', 'panic', 'pani', 'critical', 'crit']],
];
const LEVELS = new Map(SPELLINGS.flatMap(([level, names]) => names.map((name) => [name, level] as const)));

/** logr's verbosities appear as zap's `Level(-2)`, slog's `DEBUG+2` or a negative number. */
export function parseLevel(text: string): LogLevel | null {
  const name = text.toLowerCase();
  if (/^(?:level\(-\d{1,3}\)|-\d{1,3})$/.test(name)) return 'debug';
  return LEVELS.get(name.replace(/[+-]\d{1,3}$/, '')) ?? null;
}
