import { closeCodes } from '../../lib/stream/messages';
import { RECHECK } from '../auth/limits';
import { cannotCheck, Refusal } from '../auth/refusal';
import { pause, startDeadline, unlessAborted } from '../system/deadline';
import type { Feed } from '../feed/feed';

/** What a socket was let in with. */
export interface Ticket {
  feed: Feed;
  /** Asks again what its viewer may see. Absent when there is no sign-in. */
  recheck?: () => Promise<Feed>;
  /** When the client has to connect again. */
  lifeMs?: number;
}

export interface Ending {
  code: number;
  reason: string;
}

/** Keeps a socket's feed true to its viewer's rights, and resolves with why it must close. */
export async function recheckUntilRefused(
  { recheck, lifeMs = Infinity }: Ticket,
  onFeed: (feed: Feed) => void,
  closed: AbortSignal,
): Promise<Ending | null> {
  const endsAt = performance.now() + lifeMs;
  while (recheck) {
    await pause(RECHECK.everyMs, closed);
    if (closed.aborted) break;
    if (performance.now() >= endsAt) return { code: closeCodes.renew, reason: 'Connect again.' };
    const deadline = startDeadline(closed, RECHECK.timeoutMs, cannotCheck);
    try {
      const feed = await unlessAborted(recheck(), deadline.signal);
      if (!closed.aborted) onFeed(feed);
    } catch (error) {
      if (closed.aborted) break;
      if (!(error instanceof Refusal)) throw error;
      const code = error.status === 401 ? closeCodes.signedOut : closeCodes.tryLater;
      return { code, reason: error.message };
    } finally {
      deadline.release();
    }
  }
  return null;
}
