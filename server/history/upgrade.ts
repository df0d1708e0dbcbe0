/** Files the rows of a database that a release before format 2 wrote. */
import { setImmediate } from 'node:timers/promises';
import { replayIncidents } from '../../lib/incident/replay';
import type { IncidentRecord } from '../../lib/incident/record';
import type { ControllerKey } from '../../lib/observations/key';
import { lastAtOf, partsOf } from './catalog';
import { Journal } from './journal';
import { clusterRows, observationsOf, rowsOf } from './selection';
import type { Store } from './store';
import { finishInSlices } from '../system/slices';

const rowsAtOnce = 5000;

/** Files every row in `journal`, and calls `between` now and then. */
async function fileRows(store: Store, journal: Journal, between: () => void): Promise<void> {
  let count = 0;
  for (const { seq, observation, body } of store.rows()) {
    journal.adopt(seq, observation, body);
    if (++count % rowsAtOnce > 0) continue;
    between();
    await setImmediate();
  }
  for (const file of journal.catalog.files.values()) {
    file.part.unlistedUntil = Math.max(store.seenAt() ?? 0, lastAtOf(file));
    journal.ledger.changed(file.part);
  }
}

/** It only adds an index, and one that was left unfinished is made anew, so a kill at any point loses nothing. */
export async function upgrade(store: Store, signal: AbortSignal): Promise<void> {
  store.db.exec('DELETE FROM entries; DELETE FROM parts');
  const journal = new Journal(store);
  await fileRows(store, journal, () => {
    signal.throwIfAborted();
    journal.ledger.flush(null);
  });
  journal.ledger.flush(null);
  store.db.exec("DELETE FROM marks WHERE name = 'unfiled'");
}

/** For a reader, which may change nothing. */
export async function fileInMemory(store: Store, signal: AbortSignal): Promise<Journal> {
  const journal = new Journal(store);
  await fileRows(store, journal, () => signal.throwIfAborted());
  return journal;
}

/** Finds one controller's incidents by judging its stored past again. */
export async function findUnlistedIncidents(
  journal: Journal,
  key: ControllerKey,
  signal: AbortSignal,
): Promise<IncidentRecord[]> {
  const file = journal.catalog.files.get(key);
  const until = file?.part.unlistedUntil;
  if (!file || until === undefined) return [];
  const all = [...clusterRows(journal, [file]), ...partsOf(file).flatMap((part) => rowsOf(journal, part))];
  const earlier = all.filter(({ at }) => at <= until);
  return finishInSlices(replayIncidents(observationsOf(journal, earlier), until), signal);
}
