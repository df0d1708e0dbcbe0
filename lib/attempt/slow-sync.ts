import type { KeptLine } from '../model/kept-log';
import type { AttemptFacts } from './facts';
import type { Sync } from './sync';
import { isPluralOf } from '../parse/log/kind-name';

const arrivalWindowMs = 5000;

/** Items added to its queues per second, at the end of a sync that is not over. Handlers add them. */
export function arrivalRate({ run }: AttemptFacts, sync: Sync): number | null {
  if (sync.state !== 'pending' || sync.startedAt === null) return null;
  const syncStart = sync.startedAt;
  const rates = [...(run?.metrics.queues.values() ?? [])].flatMap((samples) => {
    // The first moments bring every kind's initial list, which says nothing about a slow one.
    const read = samples.filter(({ adds, at }) => adds !== null && at > syncStart + 2000);
    const last = read.at(-1);
    const first = read.find(({ at }) => last && last.at - at <= arrivalWindowMs);
    return first && last && last.at > first.at
      ? (((last.adds ?? 0) - (first.adds ?? 0)) * 1000) / (last.at - first.at)
      : [];
  });
  return rates.length > 0 ? rates.reduce((sum, rate) => sum + rate, 0) : null;
}

/** The lines in which each source reports its own timeout, by kind. Older versions log one for a whole loop. */
export function timeoutsBySource(lines: KeptLine[]): Map<string, KeptLine> {
  const bySource = new Map<string, KeptLine>();
  for (const line of lines) {
    const { milestone } = line;
    if (milestone?.kind !== 'sync-timed-out' || milestone.source === null || !milestone.perSource) continue;
    if (!bySource.has(milestone.source)) bySource.set(milestone.source, line);
  }
  return bySource;
}

/** The objects that wait for a kind's handlers. */
export function queuedFor({ run }: AttemptFacts, kind: string): number | null {
  return run?.metrics.latest?.informers?.find(({ resource }) => isPluralOf(kind, resource))?.queued ?? null;
}
