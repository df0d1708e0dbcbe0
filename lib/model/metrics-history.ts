import type { ObservationOf } from '../observations/observation';
import type { LoopReading, MetricsReading, QueueReading } from '../observations/readings';

export interface QueueSample extends Pick<QueueReading, 'depth' | 'adds' | 'workCount' | 'workSeconds'> {
  at: number;
  /** A worker held an item. */
  working: boolean;
  /** It is from before whyz looked, and has only a depth. */
  isPast?: true;
}

/** A control loop's reconciles, counted from the start of its process. */
export interface LoopResults {
  succeeded: number;
  failed: number;
  firstReadAt: number;
  /** The latest successes that were seen to happen, each dated by the scrape before. */
  successes: { after: number; count: number }[];
  /** The scrape that showed its latest failure. */
  failedBy: number | null;
  /** As far as whyz has seen. */
  failedSinceSuccess: number;
}

export interface MetricsHistory {
  latest: MetricsReading | null;
  latestAt: number | null;
  /** The Prometheus that took the latest reading, and the one that gave the earliest depths. */
  via: string | null;
  pastVia: string | null;
  queues: Map<string, QueueSample[]>;
  /** When each control loop was first seen to have done work, which proves that it synced. */
  workSeenAt: Map<string, number>;
  results: Map<string, LoopResults>;
  /** When each loop's readiness gauge was first seen at 1. */
  syncSeenAt: Map<string, number>;
  /** The scrape at which it was seen to have turned from standby to leader. */
  tookOverAt: number | null;
  peakResident: { bytes: number; at: number } | null;
}

const limits = { samples: 240, queues: 250, successes: 20 };

export function emptyMetricsHistory(): MetricsHistory {
  const maps = { queues: new Map(), workSeenAt: new Map(), results: new Map(), syncSeenAt: new Map() };
  return {
    latest: null,
    latestAt: null,
    via: null,
    pastVia: null,
    tookOverAt: null,
    peakResident: null,
    ...maps,
  };
}

/** Halves the older half, keeping the deeper of each pair so that peaks survive. */
function thin(samples: QueueSample[]): void {
  const older = samples.splice(0, limits.samples / 2);
  const kept = older.filter((sample, index) => {
    const [own, other] = [sample.depth ?? -1, older[index ^ 1]?.depth ?? -1];
    return own > other || (own === other && index % 2 === 0);
  });
  samples.unshift(...kept);
}

function addSample(samples: QueueSample[], sample: QueueSample): void {
  if (samples.push(sample) > limits.samples) thin(samples);
}

function depthOnly(at: number, depth: number | null): QueueSample {
  return { at, depth, adds: null, workCount: null, workSeconds: null, working: false };
}

function addResults({ results, latestAt }: MetricsHistory, at: number, loop: LoopReading): void {
  const earlier = results.get(loop.name);
  if (loop.reconciles === null || (!earlier && results.size >= limits.queues)) return;
  const failed = loop.errors ?? 0;
  const succeeded = Math.max(0, loop.reconciles - failed);
  const hasSucceeded = succeeded > (earlier?.succeeded ?? 0);
  const seen =
    hasSucceeded && latestAt !== null
      ? [{ after: latestAt, count: succeeded - (earlier?.succeeded ?? 0) }]
      : [];
  const newFailures = Math.max(0, failed - (earlier?.failed ?? 0));
  results.set(loop.name, {
    succeeded,
    failed,
    firstReadAt: earlier?.firstReadAt ?? at,
    successes: [...(earlier?.successes ?? []), ...seen].slice(-limits.successes),
    failedBy: newFailures > 0 ? at : (earlier?.failedBy ?? null),
    failedSinceSuccess: hasSucceeded ? 0 : (earlier?.failedSinceSuccess ?? 0) + newFailures,
  });
}

export function addMetrics(
  history: MetricsHistory,
  at: number,
  reading: MetricsReading,
  via: string | null = null,
): void {
  if (history.latestAt !== null && at <= history.latestAt) return;
  history.via = via;
  const bytes = reading.residentBytes ?? 0;
  if (bytes > (history.peakResident?.bytes ?? 0)) history.peakResident = { bytes, at };
  if (history.latest?.leader === false && reading.leader === true) history.tookOverAt = at;
  for (const loop of reading.loops) addResults(history, at, loop);
  const present = new Set(reading.queues.map(({ name }) => name));
  const isCrowded = history.queues.size + present.size > limits.queues;
  for (const name of isCrowded ? history.queues.keys() : [])
    if (!present.has(name)) history.queues.delete(name);
  history.latest = reading;
  history.latestAt = at;
  for (const { name, depth, adds, workCount, workSeconds, longestRunningSeconds, loop } of reading.queues) {
    const active = reading.loops.find((candidate) => candidate.name === (loop ?? name))?.activeWorkers;
    const working = (active ?? 0) > 0 || (longestRunningSeconds ?? 0) > 0;
    if (!history.queues.has(name) && history.queues.size < limits.queues) history.queues.set(name, []);
    const samples = history.queues.get(name);
    // Prometheus may have scraped it before whyz failed to.
    while (samples && (samples.at(-1)?.at ?? 0) > at) samples.pop();
    if (samples) addSample(samples, { at, depth, adds, workCount, workSeconds, working });
  }
  for (const loop of reading.loops) {
    const worked = (loop.activeWorkers ?? 0) > 0 || (loop.reconciles ?? 0) > 0;
    const hasRoom = history.workSeenAt.size < limits.queues;
    if (worked && hasRoom && !history.workSeenAt.has(loop.name)) history.workSeenAt.set(loop.name, at);
    if (loop.synced && hasRoom && !history.syncSeenAt.has(loop.name)) history.syncSeenAt.set(loop.name, at);
  }
}

/** It goes before each queue's first reading. */
export function addQueueHistory(
  history: MetricsHistory,
  { source, queues }: ObservationOf<'queue-history'>,
): void {
  for (const { name, depths } of queues) {
    const later = history.queues.get(name) ?? [];
    const earlier = depths.filter(([at]) => at < (later[0]?.at ?? Infinity));
    if (earlier.length === 0 || (later.length === 0 && history.queues.size >= limits.queues)) continue;
    const samples: QueueSample[] = [];
    for (const sample of [
      ...earlier.map(([at, depth]) => ({ ...depthOnly(at, depth), isPast: true as const })),
      ...later,
    ])
      addSample(samples, sample);
    history.queues.set(name, samples);
    history.pastVia = source;
  }
}

/** A failed scrape leaves a gap in every queue's line. */
export function addMissedScrape(history: MetricsHistory, at: number): void {
  for (const samples of history.queues.values()) {
    if (samples.at(-1)?.depth === null) continue;
    addSample(samples, depthOnly(at, null));
  }
}
