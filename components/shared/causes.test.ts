import { expect, it } from 'vitest';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { causeColour } from './causes';

/** Five times the smallest difference that the eye notices in Oklab. */
const leastDistance = 0.1;

function oklab(cause: CauseId) {
  const [, lighter, chroma, hue] = (/\+ (\S+)\) (\S+) (\S+)\)$/.exec(causeColour(cause)) ?? []).map(Number);
  const angle = (hue! * Math.PI) / 180;
  return [lighter!, chroma! * Math.cos(angle), chroma! * Math.sin(angle)];
}

it('gives every named cause a colour that is far from all the others', () => {
  const causes = (Object.keys(causeLabels) as CauseId[]).filter((cause) => cause !== 'unknown');
  for (const [index, one] of causes.entries()) {
    for (const other of causes.slice(0, index)) {
      const distance = Math.hypot(...oklab(one).map((value, axis) => value - oklab(other)[axis]!));
      expect(distance, `${one} and ${other}`).toBeGreaterThan(leastDistance);
    }
  }
});
