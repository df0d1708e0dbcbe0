/** What a log's dates say about the status that was saved with it. */
import { readCrash } from '../attempt/crash';
import { announcesFailure } from '../attempt/ending';
import { isProgress, isTolerated, statementsOf } from '../attempt/statements';
import { fallsOutside, lastTimeIn, sameClockMs } from '../attempt/snapshot-span';
import type { KeptLine } from '../model/kept-log';
import type { RunPlace } from './attach-log';
import { isUndated } from '../parse/undated';

/** A process that logs for longer than this after a failure has survived it. */
const closingMs = 2000;

/** A status shows an exit within this time. */
const statusLagMs = 5000;

/** The status of `savedAt` says that it runs, and the log, saved later, shows its end. */
export function hasEndedSince({ container, state }: RunPlace, lines: KeptLine[], savedAt: number): boolean {
  const last = lastTimeIn(lines);
  const { startedAt } = state;
  if (state.kind !== 'running' || startedAt === null || last === null || isUndated(last)) return false;
  if (last < Math.max(startedAt, savedAt - statusLagMs) || last > savedAt + sameClockMs) return false;

  const closing = lines.slice(lines.findIndex(({ at }) => at !== null && last - at <= closingMs));
  const lastStatement = statementsOf(closing).at(-1);
  if (!lastStatement || isProgress(lastStatement) || isTolerated(lastStatement)) return false;
  if (!container.ready) return announcesFailure(closing);
  // A Ready process may outlive whatever it logs itself, but not the Go runtime's own report.
  const crash = readCrash(closing);
  return crash?.goroutine != null && crash.line.record.encoding === 'plain';
}

/** True when the log's own dates say that it is not this run's. */
export function isOfAnotherRun({ state }: RunPlace, lines: KeptLine[]): boolean {
  const [startedAt, endedAt] = [state.startedAt, state.kind === 'terminated' ? state.finishedAt : null];
  const isDated = [lastTimeIn(lines), endedAt].every((at) => at !== null && !isUndated(at));
  return isDated && fallsOutside(lines, { startedAt, endedAt });
}
