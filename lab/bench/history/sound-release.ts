import { randomUUID } from 'node:crypto';
import type { Observation, ObservationOf } from '../../../lib/observations/observation';
import type { MetricsReading } from '../../../lib/observations/readings';
import type { Span } from '../../../lib/view/detail';
import type { Release, Subject } from './plan';
import { needed, ofType, retell, type Templates } from './templates';

/** What format 1 keeps at most of a series: its first, a thinned middle, and its last. */
interface Kept {
  first: number;
  middle: number;
  last: number;
  paceMs: number;
}

/** The start has had the rest of the first 30 readings, and of the first 150 lines. */
const READINGS: Kept = { first: 20, middle: 120, last: 120, paceMs: 10_000 };
const LINES: Kept = { first: 125, middle: 0, last: 850, paceMs: 5000 };
const RENEWALS: Kept = { first: 0, middle: 0, last: 120, paceMs: 5000 };
/** A large operator. With fewer, 40 controllers cannot fill the default retention. */
const LOOPS = 16;
const RECONCILES_A_SECOND = 0.2;

/** Two pods that start and work. `fullness` is the share that they keep of what format 1 allows. */
export function soundRelease(
  templates: Templates,
  subject: Subject,
  release: Release,
  fullness: number,
  isCurrent: boolean,
): Observation[] {
  const start = retell(templates.start, subject, release);
  const steady = { from: needed(start.at(-1), 'a start').at, to: release.to - 3000 };
  const readings = retell(templates.readings, subject, release).flatMap((reading) =>
    timesOf(READINGS, steady, fullness).map((at): Observation =>
      reading.type === 'metrics'
        ? { ...reading, at, reading: metricsAfter(reading.reading, at - release.from) }
        : { ...reading, at },
    ),
  );
  // A lease is one series over all releases, so a past one keeps only the changes of holder.
  const lease = needed(ofType(start, 'lease').at(-1), 'a lease');
  const renewals = (isCurrent ? timesOf(RENEWALS, steady, 1) : [steady.to]).map((at) => ({
    ...lease,
    at,
    lease: { ...lease.lease, renewedAt: at - 400 },
  }));
  return [...start, ...readings, ...renewals, ...reconcileLog(start, steady, fullness)];
}

function timesOf({ first, middle, last, paceMs }: Kept, { from, to }: Span, fullness: number): number[] {
  const share = (most: number, at: (place: number, count: number) => number): number[] => {
    const count = Math.ceil(most * fullness);
    return Array.from({ length: count }, (_, place) => Math.round(at(place + 1, count)));
  };
  const between = { from: from + first * paceMs, to: to - last * paceMs };
  return [
    ...share(first, (place) => from + place * paceMs),
    ...share(middle, (place, count) => between.from + ((between.to - between.from) * place) / (count + 1)),
    ...share(last, (place, count) => to - (count - place) * paceMs),
  ];
}

/** A standby has no queues or loops, and stays so. */
function metricsAfter(reading: MetricsReading, elapsedMs: number): MetricsReading {
  const eachLoop = <T>(make: (suffix: string, done: number) => T[]): T[] =>
    Array.from({ length: LOOPS }, (_, loop) =>
      make(
        loop === 0 ? '' : `-${loop}`,
        12 + Math.floor((elapsedMs / 1000 / (loop + 1)) * RECONCILES_A_SECOND),
      ),
    ).flat();
  return {
    ...reading,
    queues: eachLoop((suffix, done) =>
      reading.queues.map((queue) => ({
        ...queue,
        name: queue.name + suffix,
        loop: queue.name + suffix,
        adds: done,
        retries: done,
        workCount: done,
        workSeconds: done * 0.3032867,
      })),
    ),
    loops: eachLoop((suffix, done) =>
      reading.loops.map((loop) => ({ ...loop, name: loop.name + suffix, reconciles: done })),
    ),
  };
}

/** The leader's last line, again and again. The numbers jump where compaction took lines out. */
function reconcileLog(start: Observation[], steady: Span, fullness: number): ObservationOf<'log'>[] {
  const batch = ofType(start, 'log').findLast(({ lines }) => lines.at(-1)?.text.includes('reconcileID'));
  const { lines, ...about } = needed(batch, 'a reconcile in its log');
  const { number, text } = needed(lines.at(-1), 'a log line');
  return timesOf(LINES, steady, fullness).map((at) => ({
    ...about,
    at,
    lines: [
      {
        number: number + Math.ceil((at - steady.from) / LINES.paceMs),
        at: at - 50,
        text: text
          .replace(/(?<="ts":")[^Z]+/, new Date(at - 50).toISOString().slice(0, 19))
          .replace(/(?<="reconcileID":")[^"]+/, randomUUID()),
      },
    ],
  }));
}
