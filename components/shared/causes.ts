import { causeLabels, type CauseId } from '../../lib/view/finding';

/** Neighbours differ most. There is no green, which means healthy. */
const hues = [25, 300, 62, 240, 345, 195, 95, 272];
const lightnessShifts = [0, -0.16, 0.14, -0.26];

const namedCauses: CauseId[] = (Object.keys(causeLabels) as CauseId[]).filter((cause) => cause !== 'unknown');

export function isCause(text: string | null): text is CauseId {
  return text !== null && Object.hasOwn(causeLabels, text);
}

/** Set by the cause's place in `causeLabels`, so it is the same on every screen and a new cause needs no entry. */
export function causeColour(cause: CauseId): string {
  const place = namedCauses.indexOf(cause);
  if (place < 0) return 'var(--neutral)';
  const shift = lightnessShifts[Math.floor(place / hues.length) % lightnessShifts.length];
  return `oklch(calc(var(--cause-lightness) + ${shift}) 0.16 ${hues[place % hues.length]})`;
}

/** Commonest first. */
export function countCauses(causes: CauseId[]): { cause: CauseId; count: number }[] {
  const counts = new Map<CauseId, number>();
  for (const cause of causes) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  return [...counts]
    .map(([cause, count]) => ({ cause, count }))
    .sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause));
}
