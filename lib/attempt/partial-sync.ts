import type { Deadline } from '../view/phases';
import type { AttemptFacts } from './facts';
import { unnamedSources, type Lane } from './lanes';
import type { Sync } from './sync';

/** Under a shorter timeout, one loop's wait soon ends the whole process. */
const lenientTimeoutMs = 300_000;
/** Until then, and with no error, the slowest loops are merely the last of the start. */
const slowLoopMs = 120_000;

/** Waits without names are of different loops only if they ran side by side. */
function isApart(done: Lane, open: Lane): boolean {
  if (done.loop !== null) return done.loop !== open.loop;
  return done.source === unnamedSources && open.startedAt < (done.syncedAt ?? 0);
}

/** Whether some loops have synced while others are held up, in a process that can go on like that. */
export function isPartlySynced(facts: AttemptFacts, sync: Sync, deadlines: Deadline[]): boolean {
  const { run, lines, until } = facts;
  const wasUp = facts.ready || run?.untold || (facts.endedAt !== null && run?.readyAt != null);
  if (sync.state !== 'pending' || !wasUp || facts.crashed) return false;
  // A timeout that it gave itself, and outlived, ends nothing.
  const outlived =
    until - (sync.timeout?.at ?? until) > 5000 &&
    !lines.some(({ milestone }) => milestone?.kind === 'shutdown');
  const isDoomed = deadlines.some(
    ({ id, startedAt, dueAt }) => id === 'cache-sync' && dueAt - startedAt <= lenientTimeoutMs,
  );
  if (isDoomed && !outlived) return false;
  const awaited = sync.lanes.filter((lane) => !lane.incidental);
  const open = awaited.filter((lane) => lane.state !== 'synced');
  const isHeldUp =
    outlived ||
    sync.lanes.some(({ failure }) => failure) ||
    open.some((lane) => until - lane.startedAt >= slowLoopMs);
  return (
    isHeldUp && awaited.some((done) => done.state === 'synced' && open.every((lane) => isApart(done, lane)))
  );
}
