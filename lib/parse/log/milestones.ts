import type { LogRecord, Milestone } from './record';
import { LIFECYCLE_WORDINGS } from './wordings/lifecycle';
import { SOURCE_WORDINGS } from './wordings/sources';
import { SYNC_WORDINGS } from './wordings/sync';

/** Lifecycle first: an error that is reported during shutdown is only part of the shutdown. */
const WORDINGS = [...LIFECYCLE_WORDINGS, ...SYNC_WORDINGS, ...SOURCE_WORDINGS];
const MAX_TEXT_LENGTH = 4000;

function anyOf(patterns: string[]): string {
  return `(?:${patterns.join('|')})`;
}

/** All wordings in one pass. Those that must open the text are tried only there. */
const sources = WORDINGS.map(({ pattern }) => pattern.source);
const ANY_WORDING = new RegExp(
  anyOf([
    `^${anyOf(sources.filter((source) => source.startsWith('^')))}`,
    ...sources.filter((source) => !source.startsWith('^')),
  ]),
  'i',
);

/** False if no line with this message and no error is a milestone, whatever its fields. */
export function mayBeMilestone(message: string): boolean {
  return ANY_WORDING.test(message.slice(0, MAX_TEXT_LENGTH).trim());
}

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
