import { parseGoDuration } from './duration';

/** A URL's query turns the `+` of a zone into a space. */
const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,30}))?(?:Z|([-+ ])(\d\d):(\d\d))$/i;
const DAYS = /^(\d{1,6}(?:\.\d{1,6})?)d(?=$|\d)/;

/** An RFC 3339 time with a zone, in milliseconds. */
export function parseMoment(text: string): number | null {
  const match = RFC_3339.exec(text);
  if (!match) return null;
  const [, day, time, fraction = '', sign, hours = '0', minutes = '0'] = match;
  const asUtc = `${day}T${time}.${fraction.padEnd(3, '0').slice(0, 3)}Z`;
  const at = Date.parse(asUtc);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(at) || new Date(at).toISOString() !== asUtc) return null;
  if (Number(hours) > 23 || Number(minutes) > 59) return null;
  return at - (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The time that `12h`, `1d12h` or an RFC 3339 time stands for. A duration reaches back to 1970 at most. */
export function parseSince(text: string, now: number): number | null {
  if (!/^[\d.]/.test(text)) return null;
  const [days = '', count = '0'] = DAYS.exec(text) ?? [];
  const restMs = parseGoDuration(text.slice(days.length) || '0');
  if (restMs === null) return parseMoment(text);
  return Math.max(0, Math.round(now - Number(count) * 86_400_000 - restMs));
}
