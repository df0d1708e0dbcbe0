import { causeLabels, type CauseId } from '../../lib/view/finding';

/** Close hues differ in lightness too. There is no green, which means healthy. */
const hues = [
  { hue: 25, lighter: 0 },
  { hue: 300, lighter: 0.03 },
  { hue: 80, lighter: 0.13 },
  { hue: 235, lighter: 0.08 },
  { hue: 345, lighter: -0.14 },
  { hue: 190, lighter: 0 },
  { hue: 268, lighter: -0.13 },
  { hue: 55, lighter: -0.1 },
] as const;
/** Each round through the hues takes the next shade: 32 colours in all. */
const shades = [
  { lighter: 0, chroma: 0.16 },
  { lighter: 0.13, chroma: 0.1 },
  { lighter: -0.13, chroma: 0.11 },
  { lighter: 0.02, chroma: 0.06 },
] as const;

const namedCauses: CauseId[] = (Object.keys(causeLabels) as CauseId[]).filter((cause) => cause !== 'unknown');

export function isCause(text: string | null): text is CauseId {
  return text !== null && Object.hasOwn(causeLabels, text);
}

/** Set by the cause's place in `causeLabels`, so it is the same on every screen and a new cause needs no entry. */
export function causeColour(cause: CauseId): string {
  const place = namedCauses.indexOf(cause);
  if (place < 0) return 'var(--neutral)';
  const { hue, lighter } = hues[place % hues.length] ?? hues[0];
  const shade = shades[Math.floor(place / hues.length) % shades.length] ?? shades[0];
  return `oklch(calc(var(--cause-lightness) + ${(lighter + shade.lighter).toFixed(2)}) ${shade.chroma} ${hue})`;
}

/** Commonest first. */
export function countCauses(causes: CauseId[]): { cause: CauseId; count: number }[] {
  const counts = new Map<CauseId, number>();
  for (const cause of causes) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  return [...counts]
    .map(([cause, count]) => ({ cause, count }))
    .sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause));
}
