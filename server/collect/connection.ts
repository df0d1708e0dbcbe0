import { pause } from '../cluster/deadline';
import { ApiError } from '../cluster/errors';
import type { Context } from './context';
import { reasonOf } from './failure';
import { HEARTBEAT } from './limits';

/** Asks the API server for its version now and then, since a watch on a dead server just stays silent. */
export async function watchConnection(
  { client, report }: Pick<Context, 'client' | 'report'>,
  signal: AbortSignal,
  onFirstConnection: () => void,
): Promise<void> {
  let previous: string | null | undefined;
  let everConnected = false;
  while (!signal.aborted) {
    const problem = await client
      .json({ path: '/version', timeoutMs: HEARTBEAT.timeoutMs, signal })
      .then(() => null, problemIn);
    if (signal.aborted) return;
    if (problem !== previous) {
      const cluster = client.name;
      report(
        problem === null
          ? { type: 'connected', cluster }
          : { type: 'disconnected', cluster, reason: problem },
      );
    }
    previous = problem;
    if (problem === null && !everConnected) {
      everConnected = true;
      onFirstConnection();
    }
    await pause(problem === null ? HEARTBEAT.intervalMs : HEARTBEAT.retryMs, signal);
  }
}

/** A server that refuses or throttles this one request is still there. */
function problemIn(error: unknown): string | null {
  const answered = error instanceof ApiError && (error.kind === 'forbidden' || error.kind === 'throttled');
  return answered ? null : reasonOf(error);
}
