import Database from 'libsql';
import type { Observation } from '../../lib/observations/observation';
import { observationSchema } from '../../lib/observations/observation';
import { checkHeader, createPrivately } from './files';
import type { StoredRow, RowStore } from './ledger';
import {
  DamagedDatabase,
  firstValue,
  HistoryError,
  inTransaction,
  migrate,
  migrations,
  refuseNewer,
} from './schema';
import { redactStored } from '../../lib/observations/redact';

const pageRows = 500;
/** Given back to the file system with each deletion. */
const vacuumPages = 200;
const busyTimeoutMs = 200;

/** Null for text that is no observation. */
export function observationIn(body: string): Observation | null {
  try {
    return redactStored(observationSchema.parse(JSON.parse(body)));
  } catch {
    return null;
  }
}

/** One cluster's observations in SQLite. */
export class Store implements RowStore {
  private readonly select: Database.Statement<unknown[]>;
  private insert: Database.Statement<unknown[]> | undefined;

  private constructor(readonly db: Database.Database) {
    this.select = db.prepare('SELECT seq, at, body FROM observations WHERE seq >= ? ORDER BY seq LIMIT ?');
  }

  /** The caller holds the lock. */
  static forWriting(path: string): Store {
    createPrivately(path);
    return Store.open(path, (db) => {
      const verdict = firstValue(db, 'PRAGMA quick_check(1)');
      if (verdict !== 'ok') throw new DamagedDatabase(String(verdict));
      db.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
               PRAGMA journal_size_limit = ${8 * 2 ** 20}`);
      migrate(db, path);
    });
  }

  /** Sees one moment of a database that another whyz may be writing. */
  static forReading(path: string): Store {
    return Store.open(path, (db, format) => {
      if (format < migrations.length)
        throw new HistoryError(`${path} has an older format, which whyz serve brings up to date`);
      db.exec('PRAGMA query_only = ON; BEGIN');
    });
  }

  private static open(path: string, prepare: (db: Database.Database, format: number) => void): Store {
    checkHeader(path);
    const db = new Database(path);
    try {
      db.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
      const format = Number(firstValue(db, 'PRAGMA user_version'));
      refuseNewer(path, format);
      prepare(db, format);
      return new Store(db);
    } catch (error) {
      db.close();
      throw error;
    }
  }

  /** When whyz last wrote, which it does every few seconds even with nothing to say. */
  seenAt(): number | null {
    const at = firstValue(this.db, "SELECT at FROM marks WHERE name = 'seen'");
    return typeof at === 'number' ? at : null;
  }

  *rows(): Generator<StoredRow> {
    for (let from = 0; ;) {
      const rows = this.select.all(from, pageRows) as StoredRow[];
      const last = rows.at(-1);
      if (!last) return;
      yield* rows;
      from = last.seq + 1;
    }
  }

  read(seq: number): Observation | null {
    return this.reader(1)(seq);
  }

  reader(rowsAtOnce: number = pageRows): (seq: number) => Observation | null {
    let page = new Map<number, string>();
    return (seq) => {
      try {
        if (!page.has(seq))
          page = new Map((this.select.all(seq, rowsAtOnce) as StoredRow[]).map((row) => [row.seq, row.body]));
      } catch {
        // A disk that fails under a running whyz must not stop the live view. The next write reports it.
        return null;
      }
      return observationIn(page.get(seq) ?? '');
    };
  }

  write(rows: StoredRow[], removed: number[], seenAt: number): void {
    const { db } = this;
    inTransaction(db, () => {
      if (removed.length > 0) db.exec(`DELETE FROM observations WHERE seq IN (${removed.join()})`);
      const insert = (this.insert ??= db.prepare('INSERT OR REPLACE INTO observations VALUES (?, ?, ?)'));
      for (const { seq, at, body } of rows) insert.run(seq, at, body);
      db.exec(`INSERT OR REPLACE INTO marks VALUES ('seen', ${seenAt})`);
      if (removed.length > 0) db.exec(`PRAGMA incremental_vacuum(${vacuumPages})`);
    });
  }

  close(): void {
    try {
      // The driver keeps the file open until its statements are collected, so this is done by hand.
      this.db.exec(this.db.inTransaction ? 'ROLLBACK' : 'PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // The next start recovers from the write-ahead log.
    }
    this.db.close();
  }
}
