import type { LogOwner } from '../text/prompt';
import { nearlyAll, startsRecord } from '../text/record-start';

/** A line on its way through the prefixes. Each takes its part off `text`. */
export interface Peeled {
  text: string;
  at: number | null;
  origin: LogOwner | null;
  /** `stdout` or `stderr`, where the runtime tells. */
  channel: string;
  /** The runtime split a long line, and the rest follows on this channel. */
  partial: boolean;
}

/** Takes one prefix off, and says whether it was there. */
export type Peeler = (line: Peeled) => boolean;

/** What a runtime or a tool puts around each line of a log. Formats may be nested in any order. */
export interface SavedFormat {
  peel: Peeler;
  /** `matched` are those of a sample's `total` lines that have the prefix, without it. */
  isProven(matched: Peeled[], total: number): boolean;
}

/** For a prefix that nothing else looks like. */
export const byOneLine: SavedFormat['isProven'] = (matched) => matched.length > 0;

export const byAllLines: SavedFormat['isProven'] = (matched, total) => nearlyAll(matched.length, total);

/** Names repeat from line to line, unlike the first words of sentences. */
export const byRepeatedNames: SavedFormat['isProven'] = (matched, total) =>
  byAllLines(matched, total) &&
  (new Set(matched.map(({ origin }) => JSON.stringify(origin))).size <= matched.length / 2 ||
    matched.some(({ text }) => startsRecord(text)));

export const rfc3339 = String.raw`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:?\d\d)`;

export function takeTime(line: Peeled, time: unknown): void {
  line.at = (typeof time === 'string' && Date.parse(time)) || line.at;
}

export function peeler(pattern: RegExp, take?: (line: Peeled, match: RegExpExecArray) => void): Peeler {
  return (line) => {
    const match = pattern.exec(line.text);
    if (!match) return false;
    line.text = line.text.slice(match[0].length);
    take?.(line, match);
    return true;
  };
}
