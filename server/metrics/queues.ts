import { redact } from '../../lib/parse/redact';
import type { ControllerDetail } from '../../lib/view/detail';
import type { ControllerEntry, QueueSummary } from '../../lib/view/entry';

export const queueLimits = { perController: 5, nameLength: 63 };

/** A pod chooses its queues' names, and they end up in queries and notifications. */
function labelFor(name: string): string {
  const plain = redact(name).replace(/[^\w./-]+/g, '_');
  return plain.slice(0, queueLimits.nameLength) || '_';
}

/** A crashed process's last depth is shown on its page as such, but is no reading of the present. */
function isDown(pod: string, detail: ControllerDetail | null): boolean {
  const attempts = detail?.attempts.filter((attempt) => attempt.pod === pod) ?? [];
  const latest = new Map(attempts.map(({ container, state }) => [container, state]));
  return [...latest.values()].includes('crashed');
}

/** The fullest queues, under names that are fit for a label, and how many that leaves out. */
export function exportedQueues(
  { queues }: ControllerEntry,
  detail: ControllerDetail | null,
): { queues: QueueSummary[]; omitted: number } {
  const pod = queues[0]?.pod;
  if (pod === undefined || isDown(pod, detail)) return { queues: [], omitted: 0 };

  const byLabel = new Map<string, QueueSummary>();
  for (const queue of queues) {
    const name = labelFor(queue.name);
    if (byLabel.size < queueLimits.perController && !byLabel.has(name)) byLabel.set(name, { ...queue, name });
  }
  // An entry's list is itself cut short.
  const all = detail?.focus?.pod === pod ? detail.focus.queues.value : null;
  return { queues: [...byLabel.values()], omitted: Math.max(queues.length, all?.length ?? 0) - byLabel.size };
}
