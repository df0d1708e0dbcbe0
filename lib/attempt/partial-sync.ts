import type { Deadline } from '../view/phases';
import type { AttemptFacts } from './facts';
import { unnamedSources, type Informer } from './informers';
import type { Sync } from './sync';

/** Under a shorter timeout, one loop's wait soon ends the whole process. */
const lenientTimeoutMs = 300_000;
/** Until then, and with no error, the slowest loops are merely the last of the start. */
const slowLoopMs = 120_000;

/** Waits without names are of different loops only if they ran side by side. */
function isApart(done: Informer, open: Informer): boolean {
  if (done.loop !== null) return done.loop !== open.loop;
  return done.source === unnamedSources && open.startedAt < (done.syncedAt ?? 0);
}

/** Whether some loops have synced while others are held up, in a process that can go on like that. */
export function isPartlySynced(facts: AttemptFacts, sync: Sync, deadlines: Deadline[]): boolean {
  const { run, lines, until } = facts;
  const wasUp = facts.ready || run?.withoutStatus || (facts.endedAt !== null && run?.readyAt != null);
  if (sync.state !== 'pending' || !wasUp || facts.crashed) return false;
  // A timeout that it gave itself, and outlived, ends nothing.
  const outlived =
    until - (sync.timeout?.at ?? until) > 5000 &&
    !lines.some(({ milestone }) => milestone?.kind === 'shutdown');
  const isDoomed = deadlines.some(
    ({ id, startedAt, dueAt }) => id === 'cache-sync' && dueAt - startedAt <= lenientTimeoutMs,
  );
  if (isDoomed && !outlived) return false;
  const awaited = sync.informers.filter((informer) => !informer.incidental);
  const open = awaited.filter((informer) => informer.state !== 'synced');
  const isHeldUp =
    outlived ||
    sync.informers.some(({ failure }) => failure) ||
    open.some((informer) => until - informer.startedAt >= slowLoopMs);
  return (
    isHeldUp &&
    awaited.some((done) => done.state === 'synced' && open.every((informer) => isApart(done, informer)))
  );
}
