import type { Outline } from '../../lib/present/outline';
import { redact } from '../../lib/parse/redact';
import type { ControllerEntry, QueueSummary } from '../../lib/view/entry';

const queueLimits = { perController: 5, nameLength: 63 };

/** A pod chooses its queues' names, and they end up in queries and notifications. */
function labelFor(name: string): string {
  const plain = redact(name).replace(/[^\w./-]+/g, '_');
  return plain.slice(0, queueLimits.nameLength) || '_';
}

/** The fullest queues, under names that are fit for a label, and how many that leaves out. */
export function exportedQueues(
  { queues }: ControllerEntry,
  outline: Outline | null,
): { queues: QueueSummary[]; omitted: number } {
  // A crashed process's last depth is shown on its page as such, but is no reading of the present.
  if (outline?.queues.processDown) return { queues: [], omitted: 0 };

  const byLabel = new Map<string, QueueSummary>();
  for (const queue of queues) {
    const name = labelFor(queue.name);
    if (byLabel.size < queueLimits.perController && !byLabel.has(name)) byLabel.set(name, { ...queue, name });
  }
  return { queues: [...byLabel.values()], omitted: (outline?.queues.count ?? queues.length) - byLabel.size };
}
