import type { LoopKind } from '../frameworks/read/framework';
import type { LoopResults } from '../model/metrics-history';
import type { AttemptFacts } from './facts';

/** A control loop, as its log and its metrics together show it. */
export interface Loop {
  name: string;
  reconciles: LoopKind | null;
  results: LoopResults | null;
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]|controller$/g, '');
}

/** A log and the metrics beside it often spell a name differently. */
export function isSameLoop(a: string | null, b: string | null): boolean {
  return a === b || (a !== null && b !== null && plain(a) === plain(b));
}

export function readLoops({ lines, run }: AttemptFacts): Loop[] {
  const loops = new Map<string, Loop>();
  const loopNamed = (name: string): Loop => {
    const loop = loops.get(plain(name)) ?? { name, reconciles: null, results: null };
    loops.set(plain(name), loop);
    return loop;
  };
  for (const { milestone, reconcile, origin } of lines) {
    if (reconcile && origin?.loop) loopNamed(origin.loop);
    if ((milestone?.kind === 'sync-started' || milestone?.kind === 'loop-started') && milestone.loop)
      loopNamed(milestone.loop);
    if (milestone?.kind === 'workers-started' && milestone.loop)
      loopNamed(milestone.loop).reconciles ??= milestone.reconciles ?? null;
  }
  for (const [name, results] of run?.metrics.results ?? []) {
    // Some count by the kind, and not by the loop's name.
    const [lone, another] = loops.values();
    const isLone = lone && !another && run?.metrics.results.size === 1;
    (isLone ? lone : loopNamed(name)).results = results;
  }
  return [...loops.values()];
}
