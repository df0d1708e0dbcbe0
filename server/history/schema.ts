import type Database from 'libsql';

/** Step N takes a database from format N to N + 1. A released step never changes; add another. */
export const migrations = [
  `CREATE TABLE observations (seq INTEGER PRIMARY KEY, at REAL NOT NULL, body TEXT NOT NULL);
   CREATE TABLE marks (name TEXT PRIMARY KEY, at REAL NOT NULL);`,
  // No observation is touched. Until `upgrade.ts` has filed them, the mark `unfiled` stands.
  `CREATE TABLE parts (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
   CREATE TABLE entries (part INTEGER, seq INTEGER, at REAL NOT NULL, bytes INTEGER NOT NULL,
     subject TEXT NOT NULL, state INTEGER NOT NULL, weight REAL NOT NULL, PRIMARY KEY (part, seq)) WITHOUT ROWID;
   CREATE INDEX stages ON entries (seq) WHERE subject = 'stage';
   CREATE TABLE incidents (controller TEXT, began REAL, ended REAL NOT NULL, body TEXT NOT NULL,
     UNIQUE (controller, began));
   CREATE INDEX incidents_by_end ON incidents (ended);
   INSERT INTO marks SELECT 'unfiled', 0 FROM observations LIMIT 1;`,
];

/** The message is for the person who runs whyz. */
export class HistoryError extends Error {}

export class DamagedDatabase extends HistoryError {}

export function refuseNewer(path: string, format: number, known: number = migrations.length): void {
  if (format <= known) return;
  throw new HistoryError(
    `${path} is a format ${format} database, and this whyz reads format ${known}. Upgrade whyz to use it`,
  );
}

export function firstValue(db: Database.Database, sql: string): unknown {
  return (db.prepare(sql).raw().all() as unknown[][])[0]?.[0];
}

/** SQLite rolls back by itself on a full disk, and a second rollback would hide that error. */
export function inTransaction(db: Database.Database, work: () => void): void {
  db.exec('BEGIN IMMEDIATE');
  try {
    work();
    db.exec('COMMIT');
  } catch (error) {
    if (db.inTransaction) db.exec('ROLLBACK');
    throw error;
  }
}

export function migrate(db: Database.Database, path: string, steps: string[] = migrations): void {
  const format = Number(firstValue(db, 'PRAGMA user_version'));
  refuseNewer(path, format, steps.length);
  if (format === steps.length) return;
  inTransaction(db, () => {
    for (const step of steps.slice(format)) db.exec(step);
    db.exec(`PRAGMA user_version = ${steps.length}`);
  });
  // An older whyz reads the format from the main file, without opening it.
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}
