import { expect, it } from 'vitest';
import type { CauseId } from '../../lib/view/finding';
import { causeColour, palette } from './causes';

/** Five times the smallest difference that the eye notices in Oklab. */
const leastDistance = 0.1;

function oklab(cause: CauseId) {
  const [, lighter, chroma, hue] = (/\+ (\S+)\) (\S+) (\S+)\)$/.exec(causeColour(cause)) ?? []).map(Number);
  const angle = (hue! * Math.PI) / 180;
  return [lighter!, chroma! * Math.cos(angle), chroma! * Math.sin(angle)];
}

it('gives every cause of the palette a colour that is far from all the others', () => {
  const causes = Object.keys(palette) as CauseId[];
  for (const [index, one] of causes.entries()) {
    for (const other of causes.slice(0, index)) {
      const distance = Math.hypot(...oklab(one).map((value, axis) => value - oklab(other)[axis]!));
      expect(distance, `${one} and ${other}`).toBeGreaterThan(leastDistance);
    }
  }
});

it.each(['clock-skewed', 'licence-expired', 'schema-too-new'])(
  'gives a new cause, %s, a colour that is neither the grey of unknown nor the green of healthy',
  (cause) => {
    const [, a, b] = oklab(cause as CauseId);
    expect(Math.hypot(a!, b!)).toBeGreaterThan(leastDistance);
    expect(a! < 0 && b! > 0).toBe(false);
  },
);
