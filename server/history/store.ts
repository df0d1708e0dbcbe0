import Database from 'libsql';
import { incidentRecordSchema, type IncidentRecord } from '../../lib/incident/record';
import { observationSchema, type Observation } from '../../lib/observations/observation';
import { redactStored } from '../../lib/observations/redact';
import { jsonIn } from '../../lib/parse/json';
import type { Span } from '../../lib/view/detail';
import type { Part } from './catalog';
import { checkHeader, createPrivately } from './files';
import type { IndexEntry } from './index-entry';
import type { Changes, RowStore } from './ledger';
import { defaultRetention } from './retention';
import { firstValue, inTransaction, migrate, migrations, refuseNewer } from './schema';

const pageRows = 500;
/** Given back to the file system with each deletion. */
const vacuumPages = 200;
const busyTimeoutMs = 200;
/** An incident that still lasts. */
const never = Number.MAX_SAFE_INTEGER;

/** A status may be filed under several runs, and goes with the last of them. */
const deleteRowsOfPart = `DELETE FROM observations WHERE seq IN (SELECT seq FROM entries own WHERE part = ?
  AND (subject <> 'stage' OR NOT EXISTS
    (SELECT 1 FROM entries WHERE subject = 'stage' AND seq = own.seq AND part <> own.part)))`;

/** One cluster's observations in SQLite. */
export class Store implements RowStore {
  /** Why a read gave nothing. A disk that fails under a running whyz must not stop the live view. */
  failure: unknown = null;
  /** The rows that were read and are no observation. */
  readonly unreadable = new Set<number>();
  /** Its rows have yet to be filed, and only `rows` finds them. */
  readonly isUnfiled: boolean;
  private readonly statements = new Map<string, Database.Statement<unknown[]>>();

  private constructor(
    readonly db: Database.Database,
    format: number,
  ) {
    this.isUnfiled = format < migrations.length || this.mark('unfiled') !== null;
  }

  /** The caller holds the lock. */
  static forWriting(path: string): Store {
    createPrivately(path);
    return Store.open(path, (db) => {
      db.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
               PRAGMA journal_size_limit = ${8 * 2 ** 20}`);
      migrate(db, path);
    });
  }

  /** Takes no lock and changes nothing, so another whyz may be writing. */
  static forReading(path: string): Store {
    return Store.open(path, (db) => db.exec('PRAGMA query_only = ON'));
  }

  /** Like `forReading`, but it never sees later rows, whose numbers the reader may give to rows of its own. */
  static forOneLook(path: string): Store {
    return Store.open(path, (db) => db.exec('PRAGMA query_only = ON; BEGIN'));
  }

  private static open(path: string, prepare: (db: Database.Database) => void): Store {
    checkHeader(path);
    const db = new Database(path);
    const format = (): number => Number(firstValue(db, 'PRAGMA user_version'));
    try {
      db.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
      refuseNewer(path, format());
      prepare(db);
      return new Store(db, format());
    } catch (error) {
      db.close();
      throw error;
    }
  }

  /** When whyz last wrote, which it does every few seconds even with nothing to say. */
  seenAt(): number | null {
    return this.mark('seen');
  }

  lastSeq(): number {
    return Number(firstValue(this.db, 'SELECT max(seq) FROM observations'));
  }

  size(): number {
    const sql =
      'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size';
    return this.attempt<[number]>(sql)[0]?.[0] ?? 0;
  }

  /** Every row in order, without those that cannot be read. Its text is not redacted again. */
  *rows(): Generator<{ seq: number; body: string; observation: Observation }> {
    const sql = `SELECT seq, body FROM observations WHERE seq > ? ORDER BY seq LIMIT ${pageRows}`;
    for (let after: number | undefined = -1; after !== undefined;) {
      const page: [number, string][] = this.all(sql, after);
      for (const [seq, body] of page) {
        const observation = this.observationIn(seq, body);
        if (observation) yield { seq, body, observation };
      }
      after = page.at(-1)?.[0];
    }
  }

  parts(): Part[] {
    if (this.isUnfiled) return [];
    return this.all<[string]>('SELECT body FROM parts').map(([body]) => JSON.parse(body) as Part);
  }

  entriesOf(part: number): IndexEntry[] {
    // One text crosses the driver much faster than many small values.
    const sql = 'SELECT json_group_array(json_array(seq, at, bytes, subject, state, weight)) FROM entries';
    const [[text] = ['[]']] = this.attempt<[string]>(`${sql} WHERE part = ?`, part);
    return (JSON.parse(text) as [number, number, number, string, number, number][]).map(
      ([seq, at, bytes, subject, state, weight]) => ({ seq, at, bytes, subject, state, weight }),
    );
  }

  read(seqs: number[]): Map<number, Observation> {
    const sql = 'SELECT seq, body FROM observations WHERE seq IN (SELECT value FROM json_each(?))';
    const found = new Map<number, Observation>();
    for (const [seq, body] of this.attempt<[number, string]>(sql, JSON.stringify(seqs))) {
      const observation = this.observationIn(seq, body);
      if (observation) found.set(seq, redactStored(observation));
    }
    return found;
  }

  incidents({ from, to }: Span, key?: string): IncidentRecord[] {
    if (this.isUnfiled) return [];
    const sql =
      'SELECT body FROM incidents WHERE ended >= ? AND began <= ? AND controller = coalesce(?, controller)';
    return this.attempt<[string]>(sql, Math.max(from, 0), Math.min(to, never), key ?? null).flatMap(
      ([body]) => incidentRecordSchema.safeParse(jsonIn(body)).data ?? [],
    );
  }

  write(
    { parts, rows, removed, droppedParts, incidents, removedIncidents }: Changes,
    seenAt: number | null,
  ): void {
    const run = (sql: string, ...values: unknown[]): void => void this.prepared(sql).run(values);
    inTransaction(this.db, () => {
      for (const [seq, part] of removed) {
        run('DELETE FROM entries WHERE part = ? AND seq = ?', part, seq);
        run('DELETE FROM observations WHERE seq = ?', seq);
      }
      for (const part of droppedParts) {
        run(deleteRowsOfPart, part);
        run('DELETE FROM entries WHERE part = ?', part);
        run('DELETE FROM parts WHERE id = ?', part);
      }
      for (const part of parts) run('REPLACE INTO parts VALUES (?, ?)', part.id, JSON.stringify(part));
      for (const { seq, at, body, entries } of rows) {
        if (body !== null) run('REPLACE INTO observations VALUES (?, ?, ?)', seq, at, body);
        for (const [part, { bytes, subject, state, weight }] of entries)
          run(
            'REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)',
            part,
            seq,
            at,
            bytes,
            subject,
            state,
            weight,
          );
      }
      for (const { key, from } of removedIncidents)
        run('DELETE FROM incidents WHERE controller = ? AND began = ?', key, from);
      for (const record of incidents) {
        const { key, from, to } = record;
        run('REPLACE INTO incidents VALUES (?, ?, ?, ?)', key, from, to ?? never, JSON.stringify(record));
      }
      if (seenAt === null) return;
      run("REPLACE INTO marks VALUES ('seen', ?)", seenAt);
      run('DELETE FROM incidents WHERE ended < ?', seenAt - defaultRetention.maxAgeMs);
      if (removed.length + droppedParts.length > 0) this.db.exec(`PRAGMA incremental_vacuum(${vacuumPages})`);
    });
  }

  close(): void {
    try {
      // The driver keeps the file open until its statements are collected, so this is done by hand.
      if (this.db.inTransaction) this.db.exec('ROLLBACK');
      if (firstValue(this.db, 'PRAGMA query_only') === 0) this.db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch {
      // The next start recovers from the write-ahead log.
    }
    this.db.close();
  }

  private observationIn(seq: number, body: string): Observation | undefined {
    const { data } = observationSchema.safeParse(jsonIn(body));
    if (!data) this.unreadable.add(seq);
    return data;
  }

  private mark(name: string): number | null {
    return this.all<[number]>('SELECT at FROM marks WHERE name = ?', name)[0]?.[0] ?? null;
  }

  private prepared(sql: string): Database.Statement<unknown[]> {
    const statement = this.statements.get(sql) ?? this.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private all<Columns>(sql: string, ...values: unknown[]): Columns[] {
    return this.prepared(sql).raw().all(values) as Columns[];
  }

  private attempt<Columns>(sql: string, ...values: unknown[]): Columns[] {
    try {
      return this.all(sql, ...values);
    } catch (error) {
      this.failure = error;
      return [];
    }
  }
}
