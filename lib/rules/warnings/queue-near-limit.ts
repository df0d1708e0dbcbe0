import { formatDuration } from '../../text/format';
import type { QueueDetail } from '../../view/detail';
import { evidence } from '../kit/evidence';
import type { Diagnosis, WarningRule } from '../rule';

const nearShare = 0.8;

/** A queue that hovers around the mark should not make the warning blink. */
const holdMs = 15_000;

function outlook({ drainSeconds }: QueueDetail): string {
  if (drainSeconds.basis === 'unknown' || drainSeconds.value === 0) return '';
  return drainSeconds.value === null
    ? ', and is not draining'
    : `; it should drain in ${formatDuration(drainSeconds.value * 1000)}`;
}

export const queueNearLimit: WarningRule = {
  id: 'queue-near-limit',
  label: 'Queue near its limit',
  meaning: 'A bounded queue is close to full.',
  signs: 'A reading at 80% of a hard limit in the last 15 s. A derived limit never warns.',
  fix: 'Give it more workers, or find what slows or floods them.',
  traits: { isAboutQueue: true },
  forAttempt(attempt): Diagnosis | null {
    for (const queue of attempt.queues.value ?? []) {
      const { limit, samples, workers } = queue;
      if (limit.basis === 'unknown' || limit.value.kind !== 'hard') continue;
      const latestAt = samples.at(-1)?.at ?? 0;
      const { items } = limit.value;
      const high = samples.findLast(
        ({ at, depth }) => latestAt - at <= holdMs && (depth ?? 0) >= items * nearShare,
      );
      if (!high) continue;
      const busy = workers.value ? `, with ${workers.value.busy} of ${workers.value.total} workers busy` : '';
      return {
        summary: `Queue ${queue.name} reached ${high.depth} of its limit of ${items}${outlook(queue)}`,
        subject: queue.name,
        confidence: 'certain',
        evidence: [
          evidence(
            'metrics',
            `Depth ${high.depth}${busy}; the limit of ${items} is from ${limit.from}`,
            high.at,
          ),
        ],
        nextSteps: ['Give it more workers, or find what slows or floods them, before the queue fills.'],
      };
    }
    return null;
  },
};
