import type { ControllerEntry, SyncProgress } from '../../lib/view/entry';
import { traitsOf } from '../../lib/view/finding';
import { phaseLabels } from '../../lib/view/phases';
import { describeRestarts, describeSample } from '../../lib/view/summary-rollout';
import { formatCount } from '../charts/scale';
import { findingLabels, leadFinding } from '../shared/findings';

/** A row has room for one chart. A sync that is not over takes it, unless the finding is about a queue. */
function syncToDraw(entry: ControllerEntry): SyncProgress | null {
  const sync = entry.sync.value;
  const isAboutQueue = traitsOf(leadFinding(entry) ?? null).isAboutQueue && entry.queues.length > 0;
  return sync && sync.synced < sync.started && entry.verdict !== 'healthy' && !isAboutQueue ? sync : null;
}

function describeQueue({ queues: [queue], verdict }: ControllerEntry): string | null {
  const depth = queue?.depth.value ?? null;
  if (!queue || depth === null) return null;
  if (verdict === 'healthy' && depth === 0 && queue.recent.every((items) => items === 0)) return null;
  const limit = queue.limit.value?.kind === 'hard' ? `/${formatCount(queue.limit.value.items)}` : '';
  return `${formatCount(depth)}${limit} queued`;
}

function describeUnsynced({ pending }: SyncProgress): string | null {
  const first = pending.find(({ error }) => error !== null) ?? pending[0];
  return first ? `Not synced: ${first.source}${pending.length > 1 ? ` +${pending.length - 1}` : ''}` : null;
}

function describeProgress(entry: ControllerEntry): string | null {
  const last = entry.phases.at(-1);
  const sync = entry.sync.value;
  if (!last || entry.judgedByReadiness) return null;
  return sync && sync.started > 0 && !syncToDraw(entry) ? describeSync(sync) : phaseLabels[last.id];
}

function describeSync({ synced, started }: SyncProgress): string {
  return `${synced}/${started} synced`;
}

function describeRisks({ risks = [] }: ControllerEntry): string | null {
  const [first] = risks;
  if (!first) return null;
  const what = first.confidence === 'likely' ? 'Likely restart risk' : 'Restart risk';
  return `${what}: ${findingLabels[first.id]}${risks.length > 1 ? ` +${risks.length - 1}` : ''}`;
}

type Part =
  | 'ready'
  | 'likely'
  | 'readiness'
  | 'sample'
  | 'blocks'
  | 'risks'
  | 'rollout'
  | 'progress'
  | 'sync'
  | 'unsynced'
  | 'queue'
  | 'deadline'
  | 'restarts';

/** The words of a row, which it draws and the filter searches. A part that the row lacks is null. */
export function rowText(entry: ControllerEntry): Record<Part, string | null> {
  const { rollout, deadline, sample } = entry;
  const sync = syncToDraw(entry);
  return {
    ready: `${entry.ready}/${entry.desired} ready`,
    likely: leadFinding(entry)?.confidence === 'likely' ? 'likely' : null,
    readiness: entry.judgedByReadiness ? 'judged by readiness' : null,
    sample: sample ? describeSample(sample) : null,
    blocks: entry.blockedWrites.length > 0 ? 'blocks writes' : null,
    risks: describeRisks(entry),
    rollout: rollout && rollout.state !== 'complete' ? `Rollout ${rollout.state} · ${rollout.summary}` : null,
    progress: describeProgress(entry),
    sync: sync && describeSync(sync),
    unsynced: sync && describeUnsynced(sync),
    queue: sync ? null : describeQueue(entry),
    deadline: deadline && deadline.id !== 'back-off' ? deadline.label : null,
    restarts: describeRestarts(entry),
  };
}

/** The id and the label of its cause and of each warning and risk. */
export function findingWords({ cause, warnings, risks = [] }: ControllerEntry): string[] {
  return [...(cause ? [cause] : []), ...warnings, ...risks].flatMap(({ id }) => [id, findingLabels[id]]);
}
