import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Observation } from '../../lib/observations/observation';
import { codeOf, reasonOf } from '../system/errors';
import { isDamage, lock, setAside } from './files';
import { Journal } from './journal';
import { condense } from './retention';
import { HistoryError } from './schema';
import { observationIn, Store } from './store';

/** What an earlier whyz left. */
export interface Past {
  journal: Journal;
  seenAt: number | null;
}

export interface OpenDatabase extends Past {
  store: Store;
  /** What was lost on the way, if anything. */
  loss: string | null;
  close(): void;
}

function load(path: string): Omit<OpenDatabase, 'close'> {
  const store = Store.forWriting(path);
  try {
    const journal = new Journal(store);
    let unreadable = 0;
    for (const row of store.rows()) {
      const observation = observationIn(row.body);
      if (observation) journal.adopt(row, observation);
      else {
        // Listed all the same, so that no new row takes its place.
        journal.ledger.adopt(row);
        unreadable++;
      }
    }
    const loss = unreadable > 0 ? `${unreadable} of the rows in ${path} cannot be read` : null;
    return { store, journal, seenAt: store.seenAt(), loss };
  } catch (error) {
    store.db.close();
    throw error;
  }
}

function loadOrReplace(path: string): Omit<OpenDatabase, 'close'> {
  try {
    return load(path);
  } catch (error) {
    if (!isDamage(error)) throw error;
    const folder = setAside(path);
    return { ...load(path), loss: `The history database was damaged, and is set aside in ${folder}` };
  }
}

/** Takes the database for this process alone. Throws `HistoryError`. */
export function openDatabase(path: string): OpenDatabase {
  let unlock: (() => void) | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    unlock = lock(path);
    const loaded = loadOrReplace(path);
    const close = (): void => {
      loaded.store.close();
      unlock?.();
    };
    return { ...loaded, close };
  } catch (error) {
    unlock?.();
    if (error instanceof HistoryError) throw error;
    const reason = codeOf(error) === 'ENOTDIR' ? 'part of that path is a file' : reasonOf(error);
    throw new HistoryError(`cannot write to ${dirname(path)}: ${reason}`);
  }
}

/** A copy in memory, which takes no lock and changes nothing. */
export function readPast(path: string): Past {
  const store = Store.forReading(path);
  function* observations(): Generator<Observation> {
    for (const { body } of store.rows()) {
      const observation = observationIn(body);
      if (observation) yield observation;
    }
  }
  try {
    return { journal: condense(observations()), seenAt: store.seenAt() };
  } finally {
    store.close();
  }
}
