import { Gauge, Registry } from 'prom-client';
import type { Feed } from '../feed/feed';
import { countByVerdict } from '../feed/report';

/** Gauges that are read from the feed at each scrape. */
export function createMetrics(feed: Feed, viewers: () => number): Registry {
  const registry = new Registry();
  const gauge = (name: string, help: string, read: () => number | boolean): Gauge =>
    new Gauge({
      name,
      help,
      registers: [registry],
      collect(): void {
        this.set(Number(read()));
      },
    });

  new Gauge({
    name: 'whyz_controllers',
    help: 'Controllers by verdict.',
    labelNames: ['verdict'],
    registers: [registry],
    collect(): void {
      const { board, now } = feed.current();
      for (const { verdict, count } of countByVerdict(board.entries(now))) this.set({ verdict }, count);
    },
  });
  gauge('whyz_cluster_connected', '1 while a live cluster answers; 0 otherwise, and for a recording.', () => {
    const { connection, recording } = feed.current().source;
    return connection === 'connected' && !recording;
  });
  gauge(
    'whyz_blind_spots',
    'Parts of the cluster that whyz cannot read.',
    () => feed.current().source.blindSpots.length,
  );
  gauge('whyz_stream_viewers', 'Open connections to /api/stream.', viewers);
  return registry;
}
