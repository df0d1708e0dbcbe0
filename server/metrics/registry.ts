import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';
import { requestTally } from '../cluster/request-tally';
import type { Feed } from '../feed/feed';
import { controllerFamilies, controllerLabels } from './controller-families';
import type { Family, SeriesValue } from './family';
import { healthFamilies } from './health-families';
import { takeSnapshot, type Snapshot } from './snapshot';

/** Refills its gauges from one snapshot at each scrape, so that they agree and no series outlives its subject. */
class SnapshotRegistry extends Registry {
  private readonly gauges = new Map<Family<Snapshot>, Gauge>();

  constructor(
    families: Family<Snapshot>[],
    private readonly snapshot: () => Snapshot,
  ) {
    super();
    for (const family of families) {
      const { name, help, labels = [] } = family;
      this.gauges.set(family, new Gauge({ name, help, labelNames: labels, registers: [this] }));
    }
  }

  override async metrics(): Promise<string> {
    const snapshot = this.snapshot();
    for (const [family, gauge] of this.gauges) {
      gauge.reset();
      // A reset leaves a gauge without labels at zero.
      gauge.remove({});
      for (const [value, labels = {}] of family.read(snapshot)) {
        if (value !== null && Number.isFinite(Number(value))) gauge.set(labels, Number(value));
      }
    }
    return await super.metrics();
  }
}

const perController = controllerFamilies.map(({ labels = [], read, ...family }): Family<Snapshot> => ({
  ...family,
  labels: [...controllerLabels, ...labels],
  read: ({ controllers }) =>
    controllers.flatMap((controller) =>
      read(controller).map(([value, own]): SeriesValue => [value, { ...controller.identity, ...own }]),
    ),
}));

/** Everything that `/metrics` serves. */
export function createMetrics(feed: Feed, viewers: () => number): Registry {
  const registry = new SnapshotRegistry([...healthFamilies, ...perController], () =>
    takeSnapshot(feed.current(), viewers()),
  );
  new Counter({
    name: 'whyz_api_requests_total',
    help: 'Reads sent to the API server, by type and status code.',
    labelNames: ['type', 'code'],
    registers: [registry],
    collect(): void {
      this.reset();
      for (const { type, code, count } of requestTally()) this.inc({ type, code }, count);
    },
  });
  collectDefaultMetrics({ register: registry });
  return registry;
}
