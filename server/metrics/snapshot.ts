import type { Outline } from '../../lib/present/outline';
import type { ControllerEntry, QueueSummary } from '../../lib/view/entry';
import type { Deadline, Phase } from '../../lib/view/phases';
import { compareEntries } from '../../lib/view/order';
import type { SourceStatus } from '../../lib/view/source';
import { hasRisk } from '../../lib/view/summary-risks';
import type { Moment } from '../feed/feed';
import { exportedQueues } from './queues';

const maxControllers = 1000;

/** What a controller's series are read from. */
export interface ControllerSnapshot {
  identity: Record<string, string>;
  verdict: ControllerEntry['verdict'];
  /** Null while its verdict is unknown: what whyz last saw must not be stored as the present. */
  present: Present | null;
}

export interface Present {
  now: number;
  entry: ControllerEntry;
  phases: Phase[];
  deadlines: Deadline[];
  queues: QueueSummary[];
  queuesOmitted: number;
}

export interface Snapshot {
  now: number;
  source: SourceStatus;
  viewers: number;
  entries: ControllerEntry[];
  /** The worst of the entries, within the limit. */
  controllers: ControllerSnapshot[];
}

function presentOf(entry: ControllerEntry, outline: Outline | null, now: number): Present {
  const { queues, omitted } = exportedQueues(entry, outline);
  // An entry has only the deadline that still runs, and a finished start's share matters as much.
  const { phases = [], deadlines = [] } = outline ?? {};
  return { now, entry, phases, deadlines, queues, queuesOmitted: omitted };
}

/** The limit drops these first, so that it costs no alert. */
function isQuiet(entry: ControllerEntry): boolean {
  return entry.verdict === 'healthy' && !hasRisk(entry);
}

export function takeSnapshot({ model, now, source }: Moment, viewers: number): Snapshot {
  const entries = model.entries(now);
  const controllers = entries
    .toSorted((a, b) => Number(isQuiet(a)) - Number(isQuiet(b)) || compareEntries(a, b))
    .slice(0, maxControllers)
    .map((entry) => ({
      identity: {
        controller_namespace: entry.namespace ?? '',
        controller_kind: entry.kind ?? '',
        controller_name: entry.name ?? '',
      },
      verdict: entry.verdict,
      present: entry.verdict === 'unknown' ? null : presentOf(entry, model.outline(entry.key, now), now),
    }));
  return { now, source, viewers, entries, controllers };
}
