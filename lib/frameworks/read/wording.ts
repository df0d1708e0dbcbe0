/** What the frameworks' files are written with. */
import { shortKind } from '../../parse/log/kind-name';
import type { LogRecord } from '../../parse/log/record';
import { truncate } from '../../text/format';
import type { Milestone, Wording } from './framework';

const MAX_ERROR_LENGTH = 1000;

/** A Go type or a group-version-kind, as a capturing group. */
export const TYPE = String.raw`(\*?[\w./-]{1,200}\.[A-Z]\w{0,100}(?:\[[^\]]{1,300}\])?|[\w./-]{0,200}, (?:Kind|Resource)=[\w-]{1,100})`;

/** Wordings that always mean the same. */
export function means<Meaning>(meaning: Meaning, ...patterns: RegExp[]): Wording<Meaning>[] {
  return patterns.map((pattern) => ({ pattern, read: () => meaning }));
}

/** The control loop that wrote a line, by logr's convention. Old versions name it only in the logger. */
export function loopOf({ fields, logger }: LogRecord): string | null {
  return fields.controller || (/(?:^|[./])controller[./]([\w-]{1,100})$/.exec(logger ?? '')?.[1] ?? null);
}

/** A wait that a shutdown cut short did not fail. */
export function wasCancelled(text: string): boolean {
  return /context cancell?ed/.test(text);
}

export function sourceFailing(type: string | null | undefined, error: string): Milestone | null {
  if (!type || wasCancelled(error)) return null;
  return { kind: 'source-failing', source: shortKind(type), error: truncate(error, MAX_ERROR_LENGTH) };
}

export function workersStarted(loop: string | null = null): Milestone {
  return { kind: 'workers-started', loop, workers: null };
}

export function syncTimedOut(loop: string | null = null): Milestone {
  return { kind: 'sync-timed-out', loop, source: null, stage: null };
}

export function objectName(namespace: string | undefined, name: string | undefined): string | null {
  return name ? (namespace && !name.includes('/') ? `${namespace}/${name}` : name) : null;
}
