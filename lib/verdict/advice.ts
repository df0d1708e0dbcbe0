import type { Attempt } from '../attempt/attempt';
import { isInCharge } from '../attempt/election';
import { earliestKillMs } from '../attempt/probe-kill';
import type { NextStep } from '../observations/observation';
import { formatDuration } from '../text/format';

function readyWhileUnsynced({ run, sync, election, endedAt, isSidecar }: Attempt): boolean {
  const readyAt = run?.readyAt ?? null;
  if (readyAt === null || isSidecar || !isInCharge(election)) return false;
  // Ready is dated in whole seconds.
  return sync.state === 'pending' ? endedAt !== null : readyAt + 1000 < (sync.finishedAt ?? 0);
}

/** Lasting weaknesses of a controller's set-up. */
export function adviceFor(attempts: Attempt[]): NextStep[] {
  const advice: NextStep[] = [];
  const main = attempts.findLast(({ sync, isSidecar }) => sync.state !== 'unseen' && !isSidecar)?.container;
  if (attempts.some(readyWhileUnsynced)) {
    advice.push({
      text: 'It was Ready before its caches had synced, so a rollout can succeed while nothing reconciles. Make a readiness check wait for sync.',
    });
  }
  if (attempts.some(({ progress, sync }) => progress === 'standby' && sync.informers.length === 0)) {
    advice.push({
      text: 'Its standbys start no informers until they lead, so their being Ready proves nothing about sync.',
    });
  }
  if (main?.probes.liveness && !main.probes.startup) {
    const budget = formatDuration(earliestKillMs(main.probes.liveness));
    advice.push({
      text: `It has no startup probe, so its liveness probe can end a start that does not answer within ${budget}.`,
    });
  }
  return advice;
}
