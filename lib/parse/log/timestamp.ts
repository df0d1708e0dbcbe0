import { undatedYear } from '../undated';

const CLOCK = /^\d\d:\d\d:\d\d(?:[.,]\d{1,9})?$/;
const DATE_TIME =
  /^(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9}))?(?: ?(?:Z|UTC|([+-]\d\d):?(\d\d)))?$/;
const EPOCH = /^\d{1,19}(?:\.\d{1,20})?(?:e\+?\d\d?)?$/;
/** In 1973 as milliseconds, and far in the future as seconds, so it tells the units apart. */
const MIN_EPOCH_MS = 1e11;

function fromEpoch(value: number): number | null {
  let ms = value < MIN_EPOCH_MS ? value * 1000 : value;
  while (ms >= MIN_EPOCH_MS * 1000) ms /= 1000;
  return ms >= MIN_EPOCH_MS ? Math.floor(ms) : null;
}

/** A date and time (UTC unless it says otherwise, as in containers), an epoch in any unit, or a bare time of day. */
export function parseTimestamp(text: string): number | null {
  if (EPOCH.test(text)) return fromEpoch(Number(text));
  if (CLOCK.test(text)) return parseTimestamp(`${new Date(undatedYear).toISOString().slice(0, 11)}${text}`);
  const match = DATE_TIME.exec(text);
  if (!match) return null;
  const [, year, month, day, clock, fraction = '', zoneHours, zoneMinutes] = match;
  const zone = zoneHours ? `${zoneHours}:${zoneMinutes}` : 'Z';
  const time = Date.parse(`${year}-${month}-${day}T${clock}.${fraction.padEnd(3, '0').slice(0, 3)}${zone}`);
  return Number.isNaN(time) ? null : time;
}
