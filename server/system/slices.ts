import { setImmediate } from 'node:timers/promises';

const sliceMs = 10;

/** Runs the steps to their end, and lets the thread's other work in between. */
export async function finishInSlices<Result>(
  steps: Iterator<unknown, Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let endsAt = performance.now() + sliceMs; ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < endsAt) continue;
    await setImmediate(undefined, { signal });
    endsAt = performance.now() + sliceMs;
  }
}
