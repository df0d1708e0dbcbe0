/** .NET's console logger writes `fail: Category[0]`, and the message on the next line. */
import { toRecord } from './fields';
import type { LogLevel, LogRecord } from './record';

const HEADER =
  /^(?:[\d:.TZ+ -]{8,35} ?)?(trce|dbug|info|warn|fail|crit): ([A-Za-z][\w.`+]{0,300})\[-?\d{1,10}\](?: (.*))?$/;
const LEVELS: Record<string, LogLevel> = { info: 'info', warn: 'warning', fail: 'error', crit: 'fatal' };

export function parseDotnetLine(line: string): LogRecord | null {
  const [, level, logger, message = ''] = HEADER.exec(line) ?? [];
  return level ? toRecord('levelled', { level: LEVELS[level] ?? 'debug', logger, message }) : null;
}

/** The header of a record whose message is on the next line. */
export function awaitsMessage({ encoding, logger, message }: LogRecord): boolean {
  return encoding === 'levelled' && logger !== null && message === '';
}
