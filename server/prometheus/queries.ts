import { metricNames, readSamples } from '../../lib/frameworks/read/metrics';
import type { ObservationOf } from '../../lib/observations/observation';
import { queryAnswer, samplesQuery, scrapesOf, type Scrape } from '../../lib/parse/prometheus-query';
import { PROMETHEUS } from '../collect/limits';
import { queueGaugesOf, type WatchedRun } from '../examine/run';
import type { PrometheusApi } from './api';
import { proxyIn } from '../../lib/kube/endpoints';

/** What was scraped of each run within the range, with one query for many runs. */
export async function* queryScrapes(
  api: PrometheusApi,
  runs: WatchedRun[],
  which: 'all' | 'depths',
  rangeMs: number,
  signal: AbortSignal,
): AsyncIterable<[WatchedRun, Scrape[]]> {
  for (let start = 0; start < runs.length; start += PROMETHEUS.podsPerQuery) {
    const batch = runs.slice(start, start + PROMETHEUS.podsPerQuery);
    const names = metricNames(
      batch.flatMap((run) => queueGaugesOf(run) ?? []),
      which,
    );
    const query = samplesQuery(
      names,
      batch.map(({ pod }) => pod.fact),
      rangeMs,
    );
    const answer = queryAnswer.safeParse(await api.query({ query }, signal));
    if (!answer.success) throw new Error('its answer is no query result');
    for (const run of batch) {
      const { state, pod, container } = run;
      const sidecars = pod.fact.containers.filter((each) => each.name !== container.name && !proxyIn(each));
      const scraped = {
        ...pod.fact,
        labels: Object.keys(pod.labels),
        sidecars: sidecars.map(({ name }) => name),
      };
      // A pod's series go on through its restarts. A status rounds its times down.
      const to = state.kind === 'terminated' ? (state.finishedAt ?? 0) + 1000 : Infinity;
      yield [run, scrapesOf(scraped, answer.data.data.result, (state.startedAt ?? Infinity) + 1000, to)];
    }
  }
}

/** Of a depth that stays the same, only the first and the last reading. */
export function depthsIn(scrapes: Scrape[], run: WatchedRun): ObservationOf<'queue-history'>['queues'] {
  const byName = new Map<string, [number, number][]>();
  for (const { at, samples } of scrapes) {
    for (const { name, depth } of readSamples(samples, queueGaugesOf(run)).queues) {
      if (depth === null) continue;
      const depths = byName.get(name) ?? [];
      if (depths.at(-1)?.[1] === depth && depths.at(-2)?.[1] === depth) depths.pop();
      depths.push([at, depth]);
      byName.set(name, depths);
    }
  }
  return [...byName].map(([name, depths]) => ({ name, depths }));
}
