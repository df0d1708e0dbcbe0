import { parseMoment } from '../../lib/parse/time-range';
import { formatTime, type Zone } from './time';

const dayMs = 86_400_000;
const wallClock = /^(?:(\d{4}-\d\d-\d\d)[T ]\s*)?(\d\d?):(\d\d)(:\d\d(?:\.\d{1,3})?)?$/;

export const typedTimeHelp = 'Write 03:05, 2026-03-14 03:05:20 or an RFC 3339 time.';

/** A time as someone types it: RFC 3339, or a clock in `zone`. Without a date it is the last such time up to `latest`. */
export function readTypedTime(text: string, zone: Zone, latest: number): number | null {
  const match = wallClock.exec(text.trim());
  if (!match) return parseMoment(text.trim());
  const [, date, hours = '', minutes, seconds = ':00'] = match;
  const on = (day: string): number | null => {
    const clock = `${day}T${hours.padStart(2, '0')}:${minutes}${seconds}`;
    const inUtc = parseMoment(`${clock}Z`);
    return inUtc === null || zone === 'utc' ? inUtc : Date.parse(clock);
  };
  if (date) return on(date);
  const dayOf = (at: number): string => formatTime(at, zone, 'full').slice(0, 10);
  const today = on(dayOf(latest));
  return today !== null && today > latest ? on(dayOf(latest - dayMs)) : today;
}
