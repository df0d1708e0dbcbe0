import { formatDuration } from '../../lib/text/format';
import { pause } from '../system/deadline';
import { ApiError } from '../cluster/errors';
import type { Context } from './context';
import { reasonOf } from '../system/errors';
import { HEARTBEAT, TICK_MS } from './limits';
import { childScope } from './scope';
import type { SleepDetector } from './sleep';

/**
 * Asks the API server for its version now and then, since a watch on a dead server just stays silent.
 * An outage runs from the last answer until the watches and logs have caught up again.
 */
export async function watchConnection(
  { client, report, apiHealth }: Pick<Context, 'client' | 'report' | 'apiHealth'>,
  sleep: SleepDetector,
  signal: AbortSignal,
  onFirstConnection: () => void,
): Promise<void> {
  const cluster = client.name;
  let problem: string | null = null;
  let answeredAt: number | undefined;
  let round = childScope(signal);

  function goDown(reason: string, since: number | undefined): void {
    apiHealth.markDown();
    if (reason !== problem) report({ type: 'disconnected', cluster, reason, ...(since && { since }) });
    problem = reason;
  }

  async function beat(scope: AbortSignal): Promise<void> {
    const found = await client
      .json({ path: '/version', timeoutMs: HEARTBEAT.timeoutMs, signal: scope })
      .then(() => null, problemIn);
    sleep.check();
    if (scope.aborted) return;
    if (found !== null) {
      goDown(found, answeredAt);
      return pause(HEARTBEAT.retryMs, scope);
    }
    const isFirst = answeredAt === undefined;
    if (isFirst || problem !== null) {
      if (!isFirst) await apiHealth.resync(scope);
      sleep.check();
      if (scope.aborted) return;
      problem = null;
      apiHealth.markUp();
      report({ type: 'connected', cluster });
    }
    answeredAt = Date.now();
    if (isFirst) onFirstConnection();
    // However many watches ask for a check, there is at most one a second.
    await Promise.all([pause(TICK_MS, scope), apiHealth.rest(HEARTBEAT.intervalMs, scope)]);
  }

  sleep.start(signal, (since, wasBusy) => {
    round.abort();
    // The connections of a busy process are still good, and renewing them all would keep it busy.
    if (!wasBusy) apiHealth.noteSleep();
    const state = wasBusy ? 'too busy to watch' : 'asleep or suspended';
    goDown(`whyz was ${state} for ${formatDuration(Date.now() - since)}.`, since);
  });
  while (!signal.aborted) {
    await beat(round.signal);
    round.abort();
    round = childScope(signal);
  }
}

/** A server that refuses or throttles this one request is still there. */
function problemIn(error: unknown): string | null {
  const answered = error instanceof ApiError && (error.kind === 'forbidden' || error.kind === 'throttled');
  return answered ? null : reasonOf(error);
}
