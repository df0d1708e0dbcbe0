import * as z from 'zod';
import type { Sample } from './prometheus-text';

const series = z.object({
  metric: z.record(z.string(), z.string()),
  values: z.array(z.tuple([z.number(), z.string()])).default([]),
});

/** The answer to a query for a range of raw samples. */
export const queryAnswer = z.object({
  status: z.literal('success'),
  data: z.object({ result: z.array(series) }),
});
export type Series = z.infer<typeof series>;

export interface ScrapedPod {
  namespace: string;
  name: string;
  ip: string | null;
}

export interface Scrape {
  at: number;
  samples: Sample[];
}

/** These tell who scraped, and are not the program's own. */
const TARGET_LABELS = [
  'job',
  'instance',
  'endpoint',
  'service',
  'container',
  'cluster',
  'prometheus',
  'prometheus_replica',
  'replica',
];
const FOREIGN_LABELS = new Set(['__name__', 'namespace', 'pod', ...TARGET_LABELS]);

function anyOf(texts: string[]): string {
  return [...new Set(texts)].map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
}

/** PromQL for the raw samples of these pods. `names` is a pattern, and all else stays text. */
export function samplesQuery(names: string, pods: ScrapedPod[], rangeMs: number): string {
  const patterns = {
    __name__: names,
    namespace: anyOf(pods.map((pod) => pod.namespace)),
    pod: anyOf(pods.map((pod) => pod.name)),
  };
  const matchers = Object.entries(patterns).map(([label, pattern]) => `${label}=~${JSON.stringify(pattern)}`);
  return `{${matchers.join(',')}}[${Math.ceil(rangeMs / 1000)}s]`;
}

/** A pod of the same name may be in another cluster of the same store, or have been here before. */
function isOf({ namespace, name, ip }: ScrapedPod, { metric }: Series): boolean {
  const address = /^(\d+(?:\.\d+){3}):\d+$/.exec(metric.instance ?? '')?.[1];
  const isElsewhere = address !== undefined && ip !== null && !ip.includes(':') && address !== ip;
  return metric.namespace === namespace && metric.pod === name && !isElsewhere;
}

/** One pod's scrapes in a span, oldest first. Of several jobs that scrape it, only the one that sees most counts. */
export function scrapesOf(pod: ScrapedPod, result: Series[], from: number, to: number): Scrape[] {
  const byTarget = new Map<string, Map<number, Sample[]>>();
  for (const { metric, values } of result.filter((each) => isOf(pod, each))) {
    const target = JSON.stringify(TARGET_LABELS.map((label) => metric[label]));
    const byTime = byTarget.get(target) ?? new Map<number, Sample[]>();
    const labels = new Map(Object.entries(metric).filter(([label]) => !FOREIGN_LABELS.has(label)));
    for (const [seconds, text] of values) {
      const at = Math.round(seconds * 1000);
      if (at < from || at > to) continue;
      const samples = byTime.get(at) ?? [];
      samples.push({
        name: metric.__name__ ?? '',
        labels,
        value: Number.isFinite(Number(text)) ? Number(text) : null,
      });
      byTarget.set(target, byTime.set(at, samples));
    }
  }
  const targets = [...byTarget]
    .sort()
    .map(([, byTime]) => [...byTime].map(([at, samples]) => ({ at, samples })).sort((a, b) => a.at - b.at));
  const sizeOf = (scrapes: Scrape[]): number => scrapes.at(-1)?.samples.length ?? 0;
  return targets.sort((a, b) => sizeOf(b) - sizeOf(a))[0] ?? [];
}
