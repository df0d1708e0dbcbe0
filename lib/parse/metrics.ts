import type { Settings } from '../observations/facts';
import type { LoopReading, MetricsReading, QueueReading } from '../observations/readings';
import { truncate } from '../text/format';
import { scanSamples, type Sample } from './prometheus-text';

/** The most queues, and the most loops, in a reading. kube-controller-manager has about a hundred. */
const MAX_SERIES = 250;
const MAX_NAME_LENGTH = 200;

const QUEUE_FIELDS = new Map<string, Exclude<keyof QueueReading, 'name' | 'loop'>>([
  ['workqueue_depth', 'depth'],
  ['workqueue_adds_total', 'adds'],
  ['workqueue_retries_total', 'retries'],
  ['workqueue_work_duration_seconds_count', 'workCount'],
  ['workqueue_work_duration_seconds_sum', 'workSeconds'],
  ['workqueue_longest_running_processor_seconds', 'longestRunningSeconds'],
]);
const LOOP_FIELDS = new Map<string, Exclude<keyof LoopReading, 'name'>>([
  ['controller_runtime_active_workers', 'activeWorkers'],
  ['controller_runtime_max_concurrent_reconciles', 'maxWorkers'],
  ['controller_runtime_reconcile_total', 'reconciles'],
  ['controller_runtime_reconcile_errors_total', 'errors'],
]);
const LEADER = 'leader_election_master_status';
const RESIDENT_BYTES = 'process_resident_memory_bytes';
const STANDARD_METRICS = [...QUEUE_FIELDS.keys(), ...LOOP_FIELDS.keys(), LEADER, RESIDENT_BYTES];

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

function addToQueue(queues: Map<string, QueueReading>, sample: Sample): void {
  const field = QUEUE_FIELDS.get(sample.name);
  const queue = field && entryFor(queues, label(sample, 'name'), emptyQueue);
  if (!field || !queue) return;
  queue.loop ??= label(sample, 'controller');
  if (field !== 'longestRunningSeconds') queue[field] = sum(queue[field], sample.value);
  else if (sample.value !== null) queue[field] = Math.max(queue[field] ?? 0, sample.value);
}

function addToLoop(loops: Map<string, LoopReading>, sample: Sample): void {
  const field = LOOP_FIELDS.get(sample.name);
  const loop = field && entryFor(loops, label(sample, 'controller'), emptyLoop);
  if (field && loop) loop[field] = sum(loop[field], sample.value);
}

/** The capacity series that shares the depth's labels; one with fewer labels covers several queues. */
function capacityOf(depth: Sample, capacities: Sample[]): number | null {
  const match = capacities.find(({ labels }) =>
    [...labels].every(([key, value]) => depth.labels.get(key) === value),
  );
  return match?.value ?? null;
}

function gaugeQueues(depths: Sample[], capacities: Sample[]): QueueReading[] {
  return depths.map((depth) => {
    const labels = [...depth.labels].map(([key, value]) => `${key}=${value}`).sort();
    const name = labels.length > 0 ? `${depth.name}{${labels.join(',')}}` : depth.name;
    return {
      ...emptyQueue(truncate(name, MAX_NAME_LENGTH)),
      depth: depth.value,
      capacity: capacityOf(depth, capacities),
    };
  });
}

/** Reads a scrape; null when it is not Prometheus text. */
export function parseMetrics(text: string, gauges: Settings['queueGauges'] = []): MetricsReading | null {
  const queues = new Map<string, QueueReading>();
  const loops = new Map<string, LoopReading>();
  const gaugeNames = gauges.flatMap(({ depth, capacity }) => (capacity ? [depth, capacity] : [depth]));
  const gaugeSamples = new Map<string | null, Sample[]>(gaugeNames.map((name) => [name, []]));
  let leader: boolean | null = null;
  let residentBytes: number | null = null;

  const recognised = scanSamples(text, new Set([...STANDARD_METRICS, ...gaugeNames]), (sample) => {
    addToQueue(queues, sample);
    addToLoop(loops, sample);
    if (sample.name === LEADER && sample.value !== null) leader ||= sample.value > 0;
    if (sample.name === RESIDENT_BYTES) residentBytes = sample.value;
    const kept = gaugeSamples.get(sample.name);
    if (kept && kept.length < MAX_SERIES) kept.push(sample);
  });
  if (!recognised) return null;

  // Before controller-runtime 0.19, only its name ties a queue to its loop.
  for (const queue of queues.values()) queue.loop ??= loops.has(queue.name) ? queue.name : null;
  const declared = gauges.flatMap(({ depth, capacity }) =>
    gaugeQueues(gaugeSamples.get(depth) ?? [], gaugeSamples.get(capacity) ?? []),
  );
  return {
    queues: [...declared, ...queues.values()].slice(0, MAX_SERIES),
    loops: [...loops.values()],
    leader,
    residentBytes,
  };
}
