import type { LogRecord, Milestone } from '../record';

/** One way in which a library words a milestone. */
export interface Wording {
  /** Tried on `message: error`, or on the message alone when there is no error. */
  pattern: RegExp;
  /** Null when, on a closer look, the line is no milestone; no later wording is tried. */
  read: (record: LogRecord, match: RegExpExecArray) => Milestone | null;
}

/** A Go type or a group-version-kind, as a capturing group. */
export const TYPE = String.raw`(\*?[\w./-]{1,200}\.[A-Z]\w{0,100}(?:\[[^\]]{1,300}\])?|[\w./-]{0,200}, (?:Kind|Resource)=[\w-]{1,100})`;

/** The control loop that wrote a line. Old controller-runtime names it only in the logger. */
export function loopOf({ fields, logger }: LogRecord): string | null {
  return fields.controller || (/(?:^|[./])controller[./]([\w-]{1,100})$/.exec(logger ?? '')?.[1] ?? null);
}

/** A wait that a shutdown cut short did not fail. */
export function wasCancelled(text: string): boolean {
  return /context cancell?ed/.test(text);
}
