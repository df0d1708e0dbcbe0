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
  /** Its label names, which some set-ups copy to each series. */
  labels?: string[];
  /** The containers whose series are not the controller's. */
  sidecars?: string[];
}

export interface Scrape {
  at: number;
  samples: Sample[];
}

/** These tell who scraped, and are not the program's own. */
const TARGET_LABEL = /^(?:job|instance|endpoint|service|container|cluster|node|prometheus)$|replica$/;
/** A target that has been silent for this much longer than another has been replaced. */
const REPLACED_MS = 65_000;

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
function isOf({ namespace, name, ip, sidecars = [] }: ScrapedPod, { metric }: Series): boolean {
  const [, v4, v6] = /^(?:(\d+(?:\.\d+){3})|\[(.+)\]):\d+$/.exec(metric.instance ?? '') ?? [];
  const isElsewhere = ip !== null && ((ip.includes(':') ? v6 : v4) ?? ip) !== ip;
  return (
    metric.namespace === namespace &&
    metric.pod === name &&
    !isElsewhere &&
    !sidecars.includes(metric.container ?? '')
  );
}

/** One pod's scrapes in a span, oldest first. Of several jobs that scrape it, only the one that sees most counts. */
export function scrapesOf(pod: ScrapedPod, result: Series[], from: number, to: number): Scrape[] {
  const byTarget = new Map<string, Map<number, Sample[]>>();
  const own = result.filter((each) => isOf(pod, each));
  // Nothing says which of them is this one.
  if (new Set(own.map(({ metric }) => metric.cluster)).size > 1) return [];
  const foreign = new Set([
    '__name__',
    'namespace',
    'pod',
    ...(pod.labels ?? []).map((label) => label.replace(/\W/g, '_')),
  ]);
  // A queue's own label, which a pod may bear too.
  foreign.delete('name');
  foreign.delete('controller');
  for (const { metric, values } of own) {
    const target = JSON.stringify(Object.entries(metric).filter(([label]) => TARGET_LABEL.test(label)));
    const byTime = byTarget.get(target) ?? new Map<number, Sample[]>();
    const labels = new Map(
      Object.entries(metric).filter(([label]) => !foreign.has(label) && !TARGET_LABEL.test(label)),
    );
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
  const endOf = (scrapes: Scrape[]): number => scrapes.at(-1)?.at ?? 0;
  const newest = Math.max(...targets.map(endOf));
  return (
    targets
      .filter((scrapes) => newest - endOf(scrapes) < REPLACED_MS)
      .sort((a, b) => sizeOf(b) - sizeOf(a))[0] ?? []
  );
}
