import { announcesFailure } from '../attempt/ending';
import { lastTimeIn } from '../attempt/snapshot-span';
import { isUndated } from '../parse/undated';
import type { RunPlace } from './attach-log';
import type { SavedFile, SavedLog } from './saved';
import { isOfAnotherRun } from './saved-apart';

/** A container that has logged for this long since an earlier run has got over it. */
const recoveredMs = 3_600_000;

export interface PlacedLog {
  saved: SavedLog;
  file: SavedFile;
  /** The described run that it seems to be of. Several logs may claim one. */
  found: RunPlace | null;
}

function containerOf({ namespace, pod, container }: SavedLog): string {
  return JSON.stringify([namespace, pod, container]);
}

function withoutCopies(logs: PlacedLog[]): PlacedLog[] {
  const seen = new Set<string>();
  return logs.filter(({ saved, found }) => {
    const texts = saved.lines.map(({ at, text }) => `${at} ${text}`);
    return seen.size < seen.add([containerOf(saved), found?.state.runId, ...texts].join('\n')).size;
  });
}

/** A node keeps the log of a container's previous run however long ago it ended. */
function withoutOldRuns(logs: PlacedLog[]): PlacedLog[] {
  const endOf = ({ saved, file, found }: PlacedLog): number | null => {
    const at = file.isOfBundle && !found ? lastTimeIn(saved.log.lines()) : null;
    return at === null || isUndated(at) ? null : at;
  };
  const latest = new Map<string, number>();
  for (const log of logs) {
    const key = containerOf(log.saved);
    latest.set(key, Math.max(latest.get(key) ?? 0, endOf(log) ?? 0));
  }
  return logs.filter(
    (log) => (endOf(log) ?? Infinity) >= (latest.get(containerOf(log.saved)) ?? 0) - recoveredMs,
  );
}

function claimOf({ saved, found }: PlacedLog): number {
  if (!found) return 0;
  const lines = saved.log.lines();
  return (
    4 * Number(!isOfAnotherRun(found, lines)) + 2 * Number(saved.previous) + Number(announcesFailure(lines))
  );
}

/** The logs worth reading, each once. The best claim to a run comes first, whatever the order of the files. */
export function chooseLogs(logs: PlacedLog[]): PlacedLog[] {
  return withoutOldRuns(withoutCopies(logs))
    .map((log) => ({ log, claim: claimOf(log) }))
    .sort((a, b) => b.claim - a.claim)
    .map(({ log }) => log);
}
