import { evidence } from '../rules/kit/evidence';
import type { Evidence } from '../view/finding';
import type { Prospect } from './risk';

/** A sync of fewer objects is mostly fixed costs, and does not grow in step with them. */
const fewestObjects = 100;
const manyfold = 10;

export interface Growth {
  factor: number;
  /** The kind that grew most. */
  kind: string | null;
  evidence: Evidence[];
  /** It has grown manyfold, from a start that was too small or too quick to scale. */
  isOutgrown?: true;
}

/** How much more the next start has to load than the last. It never counts on less. */
export function growthOf({ next: { kinds }, needs }: Prospect): Growth {
  const counted = kinds.flatMap(({ source, growth }) => (growth ? { source, ...growth } : []));
  const total = (when: 'then' | 'now'): number => counted.reduce((sum, each) => sum + each[when], 0);
  const [most] = counted.sort((a, b) => b.now - b.then - (a.now - a.then));
  if (!most || total('now') <= total('then')) return { factor: 1, kind: null, evidence: [] };
  const [then, now] = [most.then, most.now].map((count) => count.toLocaleString('en-US'));
  const text =
    most.basis === 'counted'
      ? `There are ${now} ${most.source} objects, where the last start had ${then}`
      : `There are ${now} ${most.source} objects, of which ${then} were there at the last start`;
  const grown = { kind: most.source, evidence: [evidence('cluster', text)] };
  if (needs.sync?.wasSlow && total('then') >= fewestObjects)
    return { factor: total('now') / total('then'), ...grown };
  const isOutgrown = total('now') >= manyfold * Math.max(total('then'), fewestObjects);
  return isOutgrown ? { factor: 1, ...grown, isOutgrown } : { factor: 1, kind: null, evidence: [] };
}
