import type { LogRecord, Milestone } from './record';
import { LIFECYCLE_WORDINGS } from './wordings/lifecycle';
import { SOURCE_WORDINGS } from './wordings/sources';
import { SYNC_WORDINGS } from './wordings/sync';

/** Lifecycle first: an error that is reported during shutdown is only part of the shutdown. */
const WORDINGS = [...LIFECYCLE_WORDINGS, ...SYNC_WORDINGS, ...SOURCE_WORDINGS];
const MAX_TEXT_LENGTH = 4000;

/** What the line says about a controller's start, in any version of the libraries. */
export function readMilestone(record: LogRecord): Milestone | null {
  const said = record.error === null ? record.message : `${record.message}: ${record.error}`;
  const text = said.slice(0, MAX_TEXT_LENGTH).trim();
  for (const { pattern, read } of WORDINGS) {
    const match = pattern.exec(text);
    if (match) return read(record, match);
  }
  return null;
}
