import type { QueueSample } from '../model/metrics-history';
import type { Run } from '../model/state';
import type { Settings } from '../observations/facts';
import type { LoopReading, QueueReading } from '../observations/readings';
import { formatDuration, plural } from '../text/format';
import { inferred, measured, unknown, type Based } from '../view/basis';
import type { QueueDetail } from '../view/detail';
import type { QueueLimit } from '../view/entry';
import type { AttemptFacts } from './facts';
import { isInCharge, type Election } from './election';

const trendWindowMs = 20_000;
const sparklineLength = 24;

/** The newest sample, and the one that a trend is measured from. */
function trendEnds(samples: QueueSample[]): [QueueSample, QueueSample] | null {
  const read = samples.filter((sample) => sample.depth !== null);
  const last = read.at(-1);
  const first =
    read.find((sample) => last && last.at - sample.at <= trendWindowMs && sample !== last) ?? read.at(-2);
  return first && last ? [first, last] : null;
}

function limitOf(queue: QueueReading, loop: LoopReading | undefined, settings: Settings): Based<QueueLimit> {
  if (queue.capacity) return measured({ items: queue.capacity, kind: 'hard' }, 'its capacity gauge');
  const limits = settings.queueLimits ?? [];
  const declared =
    limits.find((limit) => limit.queue === queue.name) ?? limits.find((limit) => limit.queue === null);
  if (declared) return measured({ items: declared.limit, kind: 'hard' }, 'the whyz/queue-limit setting');

  const remedy = { text: 'If it has a real limit, declare it in the annotation whyz/queue-limit.' };
  if (!loop?.maxWorkers)
    return unknown('The queue is unbounded, and its worker count is not exposed.', remedy);
  if (!queue.workCount || !queue.workSeconds) {
    return unknown('The queue is unbounded, and no work has been timed yet.', remedy);
  }
  const meanSeconds = queue.workSeconds / queue.workCount;
  const items = Math.max(1, Number(((loop.maxWorkers * 60) / meanSeconds).toPrecision(2)));
  const pace = meanSeconds < 0.001 ? 'under 1 ms' : formatDuration(meanSeconds * 1000);
  return inferred(
    { items, kind: 'derived' },
    `what ${plural(loop.maxWorkers, 'worker')} can clear in a minute at ${pace} an item`,
  );
}

function drainOf(depth: number | null, samples: QueueSample[]): Based<number | null> {
  if (depth === null) return unknown('Its depth is not known.');
  if (depth === 0) return measured(0, 'an empty queue');
  const ends = trendEnds(samples);
  if (!ends) return unknown('It takes two readings.');
  const [first, last] = ends;
  const perSecond = ((first.depth ?? 0) - depth) / ((last.at - first.at) / 1000);
  return inferred(perSecond > 0 ? Math.ceil(depth / perSecond) : null, 'the recent change in depth');
}

function describeQueue(facts: AttemptFacts, run: Run, queue: QueueReading): QueueDetail {
  const samples = run.metrics.queues.get(queue.name) ?? [];
  const loop = run.metrics.latest?.loops.find((candidate) => candidate.name === (queue.loop ?? queue.name));
  const results = loop && run.metrics.results.get(loop.name);
  const lost =
    run.signals.metrics?.available === false && facts.endedAt === null ? run.signals.metrics : null;
  const depth = lost ? null : queue.depth;
  const { via, pastVia, latestAt } = run.metrics;
  return {
    name: queue.name,
    pod: facts.pod?.name ?? '',
    depth:
      depth === null
        ? unknown(lost?.why ?? 'The queue reports no depth until its first item.', lost?.remedy)
        : measured(
            depth,
            facts.endedAt === null ? (via ?? 'its metrics') : 'the last scrape before the run ended',
          ),
    limit: limitOf(queue, loop, facts.settings),
    drainSeconds: drainOf(depth, samples),
    workers:
      loop?.maxWorkers && loop.activeWorkers !== null && !lost
        ? measured({ busy: loop.activeWorkers, total: loop.maxWorkers }, 'its metrics')
        : unknown('Its worker count is not exposed.'),
    reconciles: results
      ? measured({ succeeded: results.succeeded, failed: results.failed }, 'its metrics, since it started')
      : unknown('It does not count its reconciles.'),
    // Shown but never judged: a workqueue counts a planned requeue as a retry too.
    retries:
      queue.retries === null
        ? unknown('It does not count its retries.')
        : measured(queue.retries, 'its metrics, since it started'),
    ...(via !== null && latestAt !== null && { via: { source: via, at: latestAt } }),
    ...(pastVia !== null && { pastVia }),
    recent: samples.slice(-sparklineLength).flatMap((sample) => sample.depth ?? []),
    samples: samples.map(({ at, depth: sampled }) => ({ at, depth: sampled })),
  };
}

/** The share of a hard limit in use; any such queue ranks above the unbounded ones. */
function pressure({ depth, limit, reconciles }: QueueDetail): number {
  const { succeeded = 1, failed = 0 } = reconciles.value ?? {};
  // Among empty queues, that of a failing loop comes first: its items wait in back-off.
  const items = depth.value || (failed > 0 ? failed / (succeeded + failed + 1) : (depth.value ?? -1));
  return limit.value?.kind === 'hard' && items >= 1 ? 1e9 * (1 + items / limit.value.items) : items;
}

export function readQueues(facts: AttemptFacts, election: Election | null): Based<QueueDetail[]> {
  const { run } = facts;
  if (!run) return unknown('No process has started yet.');
  const reading = run.metrics.latest;
  if (!reading) {
    const signal = run.signals.metrics;
    if (signal?.available === false) return unknown(signal.why, signal.remedy);
    return unknown(
      facts.endedAt === null
        ? 'Its metrics have not been read yet.'
        : 'This run ended before whyz could read its metrics.',
    );
  }
  if (reading.queues.length > 0) {
    const queues = reading.queues.map((queue) => describeQueue(facts, run, queue));
    return measured(
      queues.sort((a, b) => pressure(b) - pressure(a) || a.name.localeCompare(b.name)),
      reading.queuesLeftOut ? `its metrics, without ${reading.queuesLeftOut} emptier queues` : 'its metrics',
    );
  }
  if (!isInCharge(election)) return unknown('A replica has no queues until it leads.');
  return unknown('Its metrics show no workqueue.', {
    text: 'If it has a queue of its own, name its gauges in the annotation whyz/queue-gauges.',
  });
}
