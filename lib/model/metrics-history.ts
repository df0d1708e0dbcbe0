import type { MetricsReading, QueueReading } from '../observations/readings';

export interface QueueSample extends Pick<QueueReading, 'depth' | 'adds' | 'workCount' | 'workSeconds'> {
  at: number;
  /** A worker held an item. */
  working: boolean;
}

export interface MetricsHistory {
  latest: MetricsReading | null;
  latestAt: number | null;
  queues: Map<string, QueueSample[]>;
  /** When each control loop was first seen to have done work, which proves that it synced. */
  workSeenAt: Map<string, number>;
  /** The scrape at which it was seen to have turned from standby to leader. */
  tookOverAt: number | null;
}

const limits = { samples: 240, queues: 100 };

export function emptyMetricsHistory(): MetricsHistory {
  return { latest: null, latestAt: null, queues: new Map(), workSeenAt: new Map(), tookOverAt: null };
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

export function addMetrics(history: MetricsHistory, at: number, reading: MetricsReading): void {
  if (history.latestAt !== null && at <= history.latestAt) return;
  if (history.latest?.leader === false && reading.leader === true) history.tookOverAt = at;
  history.latest = reading;
  history.latestAt = at;
  for (const { name, depth, adds, workCount, workSeconds, longestRunningSeconds, loop } of reading.queues) {
    const active = reading.loops.find((candidate) => candidate.name === (loop ?? name))?.activeWorkers;
    const working = (active ?? 0) > 0 || (longestRunningSeconds ?? 0) > 0;
    if (!history.queues.has(name) && history.queues.size < limits.queues) history.queues.set(name, []);
    const samples = history.queues.get(name);
    if (samples) addSample(samples, { at, depth, adds, workCount, workSeconds, working });
  }
  for (const loop of reading.loops) {
    const worked = (loop.activeWorkers ?? 0) > 0 || (loop.reconciles ?? 0) > 0;
    const hasRoom = history.workSeenAt.size < limits.queues;
    if (worked && hasRoom && !history.workSeenAt.has(loop.name)) history.workSeenAt.set(loop.name, at);
  }
}

/** A failed scrape leaves a gap in every queue's line. */
export function addMissedScrape(history: MetricsHistory, at: number): void {
  for (const samples of history.queues.values()) {
    if (samples.at(-1)?.depth === null) continue;
    addSample(samples, { at, depth: null, adds: null, workCount: null, workSeconds: null, working: false });
  }
}
