import type { LogRecord } from './record';

/** How a line with no level tells of trouble. */
export const SOUNDS_BAD =
  /error|fail|fatal|panic|forbidden|unable|cannot|can't|could ?n[o']t|denied|refused|exception|invalid|illegal|unauthori[sz]ed|unre(?:achable|cognized)|unknown (?:flag|option|command|shorthand)|unsupported|never (?:answered|responded|came up|became)|gave up|not (?:allowed|found|permitted|supported|set|defined|exist)|no (?:such|space|matches|route)|too many|timed out|i\/o timeout|exceeded|already in use|read-only file|out of memory|x509|missing|is required|must (?:be|not)|giving up|\blost\b|segmentation/i;

export function isProblem(record: LogRecord): boolean {
  if (record.level === 'error' || record.level === 'fatal' || record.level === 'warning') return true;
  return record.error !== null || (record.level === null && SOUNDS_BAD.test(record.message));
}

/** Lines that differ only in their numbers and ids are the same problem. */
export function fingerprint(record: LogRecord): string {
  return `${record.message} ${record.error ?? ''}`.slice(0, 600).replace(/[\da-f]{8,}|\d+/g, '#');
}
