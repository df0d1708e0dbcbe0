import type { LogLevel } from './record';

/** The numbers are pino's and bunyan's. */
const SPELLINGS: [LogLevel, string[]][] = [
  [
    'debug',
    ['debug', 'debu', 'dbg', 'trace', 'trac', 'trc', 'fine', 'finer', 'finest', 'verbose', '10', '20'],
  ],
  ['info', ['info', 'inf', 'information', 'notice', '30']],
  ['warning', ['warning', 'warn', 'wrn', '40']],
  // zap's `dpanic` panics only in development.
  ['error', ['error', 'erro', 'err', 'dpanic', 'severe', '50']],
  ['fatal', ['fatal', 'fata', 'panic', 'pani', 'critical', 'crit', 'alert', 'emergency', 'ftl', '60']],
];
const LEVELS = new Map(SPELLINGS.flatMap(([level, names]) => names.map((name) => [name, level] as const)));

/** logr's verbosities appear as zap's `Level(-2)`, slog's `DEBUG+2` or a negative number. */
export function parseLevel(text: string): LogLevel | null {
  const name = text.toLowerCase();
  if (/^(?:level\(-\d{1,3}\)|-\d{1,3})$/.test(name)) return 'debug';
  return LEVELS.get(name.replace(/[+-]\d{1,3}$/, '')) ?? null;
}
