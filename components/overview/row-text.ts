import type { ControllerEntry, QueueSummary } from '../../lib/view/entry';
import { phaseLabels } from '../../lib/view/phases';
import { describeSample } from '../../lib/view/summary-rollout';
import { formatCount } from '../charts/scale';
import { findingLabels, leadFinding } from '../shared/findings';
import { describeRestarts } from '../../lib/view/summary-rollout';

function describeQueue(queue: QueueSummary | undefined): string | null {
  const depth = queue?.depth.value ?? null;
  if (!queue || depth === null || (depth === 0 && queue.recent.every((items) => items === 0))) return null;
  const limit = queue.limit.value?.kind === 'hard' ? `/${formatCount(queue.limit.value.items)}` : '';
  return `${formatCount(depth)}${limit} queued`;
}

function describeProgress({
  phases,
  sync: { value: sync },
  judgedByReadiness,
}: ControllerEntry): string | null {
  const last = phases.at(-1);
  if (!last || judgedByReadiness) return null;
  return sync && sync.started > 0 ? `${sync.synced}/${sync.started} synced` : phaseLabels[last.id];
}

type Part =
  | 'ready'
  | 'likely'
  | 'readiness'
  | 'sample'
  | 'blocks'
  | 'rollout'
  | 'progress'
  | 'queue'
  | 'deadline'
  | 'restarts';

/** The words of a row, which it draws and the filter searches. A part that the row lacks is null. */
export function rowText(entry: ControllerEntry): Record<Part, string | null> {
  const { rollout, deadline, sample } = entry;
  return {
    ready: `${entry.ready}/${entry.desired} ready`,
    likely: leadFinding(entry)?.confidence === 'likely' ? 'likely' : null,
    readiness: entry.judgedByReadiness ? 'judged by readiness' : null,
    sample: sample ? describeSample(sample) : null,
    blocks: entry.blockedWrites.length > 0 ? 'blocks writes' : null,
    rollout: rollout && rollout.state !== 'complete' ? `Rollout ${rollout.state} · ${rollout.summary}` : null,
    progress: describeProgress(entry),
    queue: describeQueue(entry.queues[0]),
    deadline: deadline && deadline.id !== 'back-off' ? deadline.label : null,
    restarts: describeRestarts(entry),
  };
}

/** The id and the label of its cause and of each warning. */
export function findingWords({ cause, warnings }: ControllerEntry): string[] {
  return [...(cause ? [cause] : []), ...warnings].flatMap(({ id }) => [id, findingLabels[id]]);
}
