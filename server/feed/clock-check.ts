import type { Observation } from '../../lib/observations/observation';
import { formatDuration } from '../../lib/text/format';
import type { ClusterConnection } from '../cluster/connection';
import { MAX_ERROR_BODY_BYTES, readUpTo, sendGet } from '../cluster/http';
import { pause, startDeadline } from '../system/deadline';

/** A lease lasts 15 s by default, so a smaller offset cannot make a held one look lapsed. */
const toleranceMs = 5000;
const everyMs = 60_000;
const timeoutMs = 10_000;
const id = 'own-clock';

/** The least by which this machine is ahead, or behind if negative. A slow answer only makes it smaller. */
async function offsetMs(connection: ClusterConnection, signal: AbortSignal): Promise<number> {
  const deadline = startDeadline(signal, timeoutMs, () => new Error('no answer'));
  try {
    const askedAt = Date.now();
    const { response } = await sendGet(connection, '/version', {}, deadline.signal);
    await readUpTo(response, MAX_ERROR_BODY_BYTES);
    // The header has whole seconds.
    const theirs = Date.parse(response.headers.date ?? '');
    return Math.max(0, askedAt - theirs - 1000) + Math.min(0, Date.now() - theirs);
  } finally {
    deadline.release();
  }
}

function warningOf(offset: number): Observation {
  const amount = formatDuration(Math.round(Math.abs(offset) / 1000) * 1000);
  const spot = {
    id,
    namespace: null,
    resource: 'clock',
    problem: `The clock of whyz’s machine is ${amount} ${offset > 0 ? 'ahead of' : 'behind'} the API server’s`,
    hides: 'The true ages and countdowns. A lease can look lapsed, or a start stuck, when it is not.',
    remedy: { text: 'Set the clock that is wrong, for example with NTP.' },
  };
  return { type: 'blind-spot', at: Date.now(), spot };
}

/** whyz reads the cluster's times against its own clock, so it says when the two disagree. */
export async function checkClock(
  connection: ClusterConnection,
  emit: (observation: Observation) => void,
  signal: AbortSignal,
): Promise<void> {
  let said = 0;
  while (!signal.aborted) {
    // An outage is the heartbeat's to report.
    const offset = await offsetMs(connection, signal).catch(() => NaN);
    const found = Math.abs(offset) < toleranceMs ? 0 : offset;
    if (!signal.aborted && Math.abs(found - said) >= toleranceMs) {
      said = found;
      emit(said === 0 ? { type: 'blind-spot-cleared', at: Date.now(), id } : warningOf(said));
    }
    await pause(everyMs, signal);
  }
}
