import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../sandbox/programs';

type NotYet = false | null | undefined;

/**
 * Polls until the probe returns something truthy, and returns that. A probe that throws is tried again,
 * so it may hold assertions; the last error is part of the timeout's message.
 */
export async function until<T>(
  description: string,
  probe: () => T | NotYet | Promise<T | NotYet>,
  timeoutMs = 60_000,
): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 100; ; pause = Math.min(pause * 1.5, 1000)) {
    let failure: unknown;
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      failure = error;
    }
    if (Date.now() >= deadline) {
      const detail = failure === undefined ? '' : `: ${messageOf(failure)}`;
      throw new Error(`Gave up after ${timeoutMs / 1000} s waiting for ${description}${detail}`, {
        cause: failure,
      });
    }
    await sleep(pause);
  }
}
