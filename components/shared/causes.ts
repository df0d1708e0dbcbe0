import { causeLabels, type CauseId } from '../../lib/view/finding';

/** Lightness above the theme's, chroma and hue. */
type Colour = [number, number, number];

/**
 * Spread through sRGB so that no two look alike.
 * There is no green, which means healthy, and no grey, which means unknown.
 */
export const palette: Partial<Record<CauseId, Colour>> = {
  'rbac-denied': [0, 0.16, 25],
  'crd-missing': [0.03, 0.16, 300],
  'cache-sync-timeout': [0.13, 0.15, 80],
  'check-failing': [0.08, 0.13, 235],
  panic: [-0.14, 0.16, 345],
  'oom-killed': [0, 0.11, 190],
  'probe-killed': [-0.13, 0.16, 268],
  'queue-full': [-0.2, 0.12, 90],
  'startup-hang': [0.18, 0.12, 335],
  'apiserver-unreachable': [-0.12, 0.2, 40],
  'api-discovery-failed': [-0.2, 0.08, 200],
  'leader-election-lost': [-0.2, 0.24, 290],
  'bad-config': [0.0, 0.24, 345],
  'tls-cert': [0.14, 0.14, 185],
  'port-in-use': [0.0, 0.14, 90],
  'exec-failed': [-0.1, 0.06, 60],
  'permission-denied': [-0.08, 0.24, 305],
  'resource-exhausted': [-0.2, 0.08, 305],
  'dependency-unreachable': [0.1, 0.22, 325],
  'credentials-rejected': [-0.08, 0.24, 10],
  'node-unsupported': [-0.2, 0.24, 320],
  'exited-cleanly': [-0.02, 0.18, 250],
  'image-pull': [-0.08, 0.06, 240],
  'config-missing': [-0.04, 0.1, 335],
  'mount-failed': [0.12, 0.12, 25],
  unschedulable: [0.18, 0.06, 260],
  'network-not-ready': [-0.2, 0.12, 25],
  'pod-rejected': [0.18, 0.06, 110],
  'reconciles-failing': [0.06, 0.17, 55],
};

/** For a cause that the palette does not list: a hue from blue round to orange, fixed by its id. */
function spareColour(cause: string): Colour {
  const sum = [...cause].reduce((total, letter) => (total * 31 + letter.charCodeAt(0)) % 9973, 0);
  return [-0.06, 0.17, (230 + (sum % 200)) % 360];
}

export function isCause(text: string | null): text is CauseId {
  return text !== null && Object.hasOwn(causeLabels, text);
}

export function causeColour(cause: CauseId): string {
  if (cause === 'unknown') return 'var(--neutral)';
  const [lighter, chroma, hue] = palette[cause] ?? spareColour(cause);
  return `oklch(calc(var(--cause-lightness) + ${lighter}) ${chroma} ${hue})`;
}

/** Commonest first. */
export function countCauses(causes: CauseId[]): { cause: CauseId; count: number }[] {
  const counts = new Map<CauseId, number>();
  for (const cause of causes) counts.set(cause, (counts.get(cause) ?? 0) + 1);
  return [...counts]
    .map(([cause, count]) => ({ cause, count }))
    .sort((a, b) => b.count - a.count || (a.cause < b.cause ? -1 : 1));
}
