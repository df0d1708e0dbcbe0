import pLimit from 'p-limit';
import { Refusal } from './refusal';

export type Limited = <Result>(task: () => Promise<Result>) => Promise<Result>;

/** Runs a few reviews at a time, and refuses more once too many wait. */
export function reviewLimit({ atOnce, waiting }: { atOnce: number; waiting: number }): Limited {
  const limit = pLimit(atOnce);
  return (task) =>
    limit.activeCount + limit.pendingCount < atOnce + waiting
      ? limit(task)
      : Promise.reject(
          new Refusal(429, 'Too many checks are waiting for the API server. Try again shortly.'),
        );
}
