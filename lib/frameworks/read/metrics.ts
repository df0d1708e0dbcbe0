import type { Settings } from '../../observations/facts';
import type { LoopReading, MetricsReading, QueueReading } from '../../observations/readings';
import { redact } from '../../parse/redact';
import { scanSamples, type Sample } from '../../parse/prometheus-text';
import { truncate } from '../../text/format';
import type { MetricFamily } from './framework';
import { frameworks, phrase } from './registry';

/** The most queues, and the most loops, in a reading. kube-controller-manager has about a hundred. */
const MAX_KEPT = 250;
/** The most that are compared to find those. */
const MAX_SERIES = 20_000;
const MAX_NAME_LENGTH = 200;

const FAMILIES = frameworks.flatMap(({ metrics }) => metrics ?? []);
const [LEADER, INFORMER, HELPERS] = [phrase('leaderGauge'), phrase('informerGauge'), phrase('helpers')];
const RESIDENT_BYTES = 'process_resident_memory_bytes';
const STANDARD_METRIC = new RegExp(
  [
    ...FAMILIES.map(({ metric }) => metric.source),
    LEADER.source,
    INFORMER.source,
    `^${RESIDENT_BYTES}$`,
  ].join('|'),
);

function emptyQueue(name: string): QueueReading {
  return {
    name,
    loop: null,
    depth: null,
    capacity: null,
    adds: null,
    retries: null,
    workCount: null,
    workSeconds: null,
    longestRunningSeconds: null,
  };
}

function emptyLoop(name: string): LoopReading {
  return { name, activeWorkers: null, maxWorkers: null, reconciles: null, errors: null };
}

function label(sample: Sample, key: string): string | null {
  const value = sample.labels.get(key);
  return value ? truncate(value, MAX_NAME_LENGTH) : null;
}

function entryFor<Entry>(
  entries: Map<string, Entry>,
  name: string | null,
  create: (name: string) => Entry,
): Entry | undefined {
  if (name === null) return undefined;
  if (!entries.has(name) && entries.size < MAX_SERIES) entries.set(name, create(name));
  return entries.get(name);
}

function sum(total: number | null, value: number | null): number | null {
  return value === null ? total : (total ?? 0) + value;
}

/** The queue or loop that a sample counts for, if it is of this family and no helper's. */
function nameIn(sample: Sample, { metric, by, where = {} }: MetricFamily): string | null {
  const match = metric.exec(sample.name);
  if (!match || !Object.entries(where).every(([key, values]) => values.test(sample.labels.get(key) ?? '')))
    return null;
  const name = by ? by.map((key) => label(sample, key)).find(Boolean) : match[1];
  return name && !HELPERS.test(name) ? name : null;
}

function add(queues: Map<string, QueueReading>, loops: Map<string, LoopReading>, sample: Sample): void {
  for (const family of FAMILIES) {
    const name = nameIn(sample, family);
    if (family.loop) {
      const loop = entryFor(loops, name, emptyLoop);
      if (loop) for (const field of family.loop) loop[field] = sum(loop[field] ?? null, sample.value);
      continue;
    }
    const [queue, field] = [entryFor(queues, name, emptyQueue), family.queue];
    if (!queue) continue;
    queue.loop ??= family.feeds ?? label(sample, 'controller');
    if (field !== 'longestRunningSeconds') queue[field] = sum(queue[field], sample.value);
    else if (sample.value !== null) queue[field] = Math.max(queue[field] ?? 0, sample.value);
  }
}

/** The capacity series that shares the depth's labels; one with fewer labels covers several queues. */
function capacityOf(depth: Sample, capacities: Sample[], index: number): number | null {
  const fits = ({ labels }: Sample): boolean =>
    [...labels].every(([key, value]) => depth.labels.get(key) === value);
  // Both are usually listed in one order, which spares a search among thousands.
  const beside = capacities[index];
  return (beside && fits(beside) ? beside : capacities.slice(0, MAX_KEPT).find(fits))?.value ?? null;
}

function gaugeQueues(depths: Sample[], capacities: Sample[]): QueueReading[] {
  return depths.map((depth, index) => {
    const labels = [...depth.labels].map(([key, value]) => `${key}=${value}`).sort();
    const name = labels.length > 0 ? `${depth.name}{${labels.join(',')}}` : depth.name;
    return {
      ...emptyQueue(truncate(name, MAX_NAME_LENGTH)),
      depth: depth.value,
      capacity: capacityOf(depth, capacities, index),
    };
  });
}

function heaviest<Entry>(entries: Entry[], weigh: (entry: Entry) => number): Entry[] {
  return entries.length > MAX_KEPT ? entries.sort((a, b) => weigh(b) - weigh(a)).slice(0, MAX_KEPT) : entries;
}

/** A copy, because in V8 a piece of a string keeps all of it alive, and that is the whole scrape. */
function toKeep(name: string): string {
  return structuredClone(redact(name));
}

type Gauges = NonNullable<Settings['queueGauges']>;

function namesOf(gauges: Gauges): string[] {
  return gauges.flatMap(({ depth, capacity }) => (capacity ? [depth, capacity] : [depth]));
}

/** A pattern for the whole name of each metric that is read, or of those that give a queue's depth. */
export function metricNames(gauges: Gauges, which: 'all' | 'depths'): string {
  const depths = FAMILIES.filter(({ queue }) => queue === 'depth').map(({ metric }) => metric.source);
  const standard = which === 'all' ? STANDARD_METRIC.source : depths.join('|');
  return [`.*(?:${standard}).*`, ...new Set(namesOf(gauges))].join('|');
}

/** Reads a scrape; null when it is not Prometheus text. */
export function parseMetrics(text: string, gauges: Gauges = []): MetricsReading | null {
  const declared = namesOf(gauges);
  // The series of a metric stand together, so its name is tested once.
  let last = { name: '', isWanted: false };
  const isWanted = (name: string): boolean => {
    if (name !== last.name) last = { name, isWanted: declared.includes(name) || STANDARD_METRIC.test(name) };
    return last.isWanted;
  };
  const samples: Sample[] = [];
  return scanSamples(text, isWanted, (sample) => samples.push(sample)) ? readSamples(samples, gauges) : null;
}

/** Reads the samples of one scrape. */
export function readSamples(samples: Sample[], gauges: Gauges = []): MetricsReading {
  const queues = new Map<string, QueueReading>();
  const loops = new Map<string, LoopReading>();
  const informers = new Map<string, number>();
  const gaugeSamples = new Map<string | null, Sample[]>(namesOf(gauges).map((name) => [name, []]));
  let leader: boolean | null = null;
  let residentBytes: number | null = null;

  for (const sample of samples) {
    add(queues, loops, sample);
    if (LEADER.test(sample.name) && sample.value !== null) leader ||= sample.value > 0;
    if (sample.name === RESIDENT_BYTES) residentBytes = sample.value;
    const kept = gaugeSamples.get(sample.name);
    if (kept && kept.length < MAX_SERIES) kept.push(sample);
    const resource = sample.value && INFORMER.test(sample.name) && label(sample, 'resource');
    if (resource) informers.set(resource, (informers.get(resource) ?? 0) + (sample.value ?? 0));
  }

  // Often only its name ties a queue to its loop.
  for (const queue of queues.values()) queue.loop ??= loops.has(queue.name) ? queue.name : null;
  const declared = gauges.flatMap(({ depth, capacity }) =>
    gaugeQueues(gaugeSamples.get(depth) ?? [], gaugeSamples.get(capacity) ?? []),
  );
  const all = [...declared, ...queues.values()];
  return {
    queues: heaviest(all, ({ depth, capacity }) => (depth ?? 0) * (capacity ? 1e9 / capacity : 1)).map(
      (queue) => ({ ...queue, name: toKeep(queue.name), loop: queue.loop && toKeep(queue.loop) }),
    ),
    ...(all.length > MAX_KEPT && { queuesLeftOut: all.length - MAX_KEPT }),
    loops: heaviest([...loops.values()], ({ errors }) => errors ?? 0).map((loop) => ({
      ...loop,
      name: toKeep(loop.name),
    })),
    ...(informers.size > 0 && {
      informers: heaviest([...informers], ([, queued]) => queued).map(([resource, queued]) => ({
        resource: toKeep(resource),
        queued,
      })),
    }),
    leader,
    residentBytes,
  };
}
