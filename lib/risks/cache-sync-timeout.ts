import type { Attempt } from '../attempt/attempt';
import { syncTimeout } from '../attempt/deadlines';
import { tookMs } from '../attempt/sync-forecast';
import { evidence } from '../rules/kit/evidence';
import { allowLongerSync } from '../rules/kit/longer-start';
import { formatDuration } from '../text/format';
import { growthOf } from './growth';
import { unchecked, unread, type Outcome, type Prospect } from './risk';

const id = 'cache-sync-timeout';

function nextTimeout(
  { spec }: Prospect,
  last: Attempt,
  coming: Attempt,
): { value: number; from: string } | null {
  const stated = syncTimeout(coming, last.sync, null);
  if (stated?.basis === 'measured') return stated;
  const deadline = last.deadlines.find((each) => each.id === 'cache-sync');
  if (deadline && !spec.applied?.settings)
    return { value: deadline.dueAt - deadline.startedAt, from: deadline.from };
  // A start that outlasted a guessed timeout has disproved the guess.
  return stated && stated.value >= tookMs(last) ? stated : null;
}

export function cacheSyncTimeout(prospect: Prospect): Outcome[] {
  const { lastStart: last } = prospect;
  // A sync that waited on an error measures the wait for its repair.
  const wasHeldUp = last?.sync.informers.some(
    ({ failingSince, syncedAt }) => failingSince !== null && syncedAt !== null,
  );
  if (!last || last.sync.finishedAt === null || last.sync.inferredFrom || wasHeldUp) return [];
  const about = prospect.coming(last);
  const [timeout, growth, lastMs] = [nextTimeout(prospect, last, about), growthOf(prospect), tookMs(last)];
  const expectedMs = lastMs * growth.factor;
  if (!timeout) return [];
  if (expectedMs <= timeout.value && growth.isOutgrown)
    return [
      unchecked(
        id,
        `${growth.evidence[0]?.text}. That start was too small to say how long the next will take.`,
      ),
    ];
  if (expectedMs <= timeout.value) return unread(prospect, 'counts', id);
  return [
    {
      id,
      about,
      summary: `Its cache sync would take about ${formatDuration(expectedMs)}, and time out after ${formatDuration(timeout.value)}`,
      subject: growth.kind,
      confidence: 'likely',
      evidence: [
        evidence('log', `The last sync took ${formatDuration(lastMs)}`, last.sync.finishedAt),
        ...growth.evidence,
        evidence('inferred', `The timeout of ${formatDuration(timeout.value)} is from ${timeout.from}`),
      ],
      nextSteps: [allowLongerSync(growth.kind)],
    },
  ];
}
