import type { LoopReading } from '../../../observations/readings';
import { error, info, sourceStarted } from '../../../testing/lines';
import type { FakeCluster } from '../../../testing/fake-cluster';
import type { FakePod } from '../../../testing/fake-pod';

/** The start of a loop on the kind of the same name, which also watches Secrets. */
export function loopStarted(kind: string = 'Cluster', group: string = 'db.example'): string[] {
  const controller = kind.toLowerCase();
  return [
    sourceStarted(kind, controller),
    sourceStarted('Secret', controller),
    info('Starting workers', { controller, controllerKind: kind, controllerGroup: group }),
  ];
}

export function reconcileFailed(name: string, cause: string, controller: string = 'cluster'): string {
  return error('Reconciler error', cause, { controller, namespace: 'shop', name });
}

/** Logs the lines at each try of a back-off that lasts 31 s. */
export function retry(
  fake: FakeCluster,
  pod: FakePod,
  lines: string[],
  afterEach: (tries: number) => void = () => {},
): void {
  for (const [index, seconds] of [0, 1, 2, 4, 8, 16].entries()) {
    fake.wait(seconds);
    pod.log(...lines);
    afterEach(index + 1);
  }
}

/** One scrape, with each loop's successes and failures so far. */
export function scrape(fake: FakeCluster, pod: FakePod, counts: Record<string, [number, number]>): void {
  const loops = Object.entries(counts).map(([name, [succeeded, errors]]): LoopReading => {
    return { name, activeWorkers: 0, maxWorkers: 1, reconciles: succeeded + errors, errors };
  });
  const idle = {
    depth: 0,
    capacity: null,
    adds: null,
    workCount: null,
    workSeconds: null,
    longestRunningSeconds: null,
  };
  const queues = loops.map(({ name, errors }) => ({ name, loop: name, retries: errors, ...idle }));
  const reading = { queues, loops, leader: null, residentBytes: null };
  fake.observe({ type: 'metrics', controller: fake.key, run: pod.run, reading, route: 'proxy' });
}
