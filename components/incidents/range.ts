import { parseMoment, parseSince } from '../../lib/parse/time-range';

export const presets = ['1h', '12h', '24h', '7d', '14d'];
export const defaultPreset = '24h';

/** As in the address: a duration or a time, and a time. */
export interface Range {
  since: string | null;
  until: string | null;
}

/** What to ask whyz for. Seen from a moment of the past, a range that names no end ends there. */
export function rangeAt({ since, until }: Range, past: number | null): Range {
  if (past === null || until !== null) return { since, until };
  const from = parseSince(since ?? defaultPreset, past);
  // whyz says what is wrong with a range that cannot be read. One that begins at a time runs to the present.
  if (from === null || parseMoment(since ?? '') !== null) return { since, until };
  return { since: new Date(from).toISOString(), until: new Date(past).toISOString() };
}
