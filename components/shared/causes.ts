import { causeLabels, type CauseId } from '../../lib/view/finding';

/**
 * Lightness above the theme's, chroma and hue, spread through sRGB so that no two look alike.
 * There is no green, which means healthy, and no grey, which means unknown.
 */
const palette = [
  [0, 0.16, 25],
  [0.03, 0.16, 300],
  [0.13, 0.15, 80],
  [0.08, 0.13, 235],
  [-0.14, 0.16, 345],
  [0, 0.11, 190],
  [-0.13, 0.16, 268],
  [-0.2, 0.12, 90],
  [0.18, 0.12, 335],
  [-0.12, 0.2, 40],
  [-0.2, 0.08, 200],
  [-0.2, 0.24, 290],
  [0.0, 0.24, 345],
  [0.14, 0.14, 185],
  [0.0, 0.14, 90],
  [-0.1, 0.06, 60],
  [-0.08, 0.24, 305],
  [-0.2, 0.08, 305],
  [0.1, 0.22, 325],
  [-0.08, 0.24, 10],
  [-0.2, 0.24, 320],
  [-0.02, 0.18, 250],
  [-0.08, 0.06, 240],
  [-0.04, 0.1, 335],
  [0.12, 0.12, 25],
  [0.18, 0.06, 260],
  [-0.2, 0.12, 25],
  [0.18, 0.06, 110],
] as const;

const namedCauses: CauseId[] = (Object.keys(causeLabels) as CauseId[]).filter((cause) => cause !== 'unknown');

export function isCause(text: string | null): text is CauseId {
  return text !== null && Object.hasOwn(causeLabels, text);
}

/** Set by the cause's place in `causeLabels`, so it is the same on every screen. */
export function causeColour(cause: CauseId): string {
  const colour = palette[namedCauses.indexOf(cause)];
  if (colour === undefined) return 'var(--neutral)';
  const [lighter, chroma, hue] = colour;
  return `oklch(calc(var(--cause-lightness) + ${lighter}) ${chroma} ${hue})`;
}

/** Commonest first. */
export function countCauses(causes: CauseId[]): { cause: CauseId; count: number }[] {
  const counts = new Map<CauseId, number>();
  for (const cause of causes) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  return [...counts]
    .map(([cause, count]) => ({ cause, count }))
    .sort((a, b) => b.count - a.count || a.cause.localeCompare(b.cause));
}
