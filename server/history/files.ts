import Database from 'libsql';
import { closeSync, existsSync, mkdtempSync, openSync, readSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { codeOf } from '../system/errors';
import { DamagedDatabase, HistoryError, refuseNewer } from './schema';

const magic = 'SQLite format 3\0';
const userVersionOffset = 60;

/** SQLite gives its side files the mode of the main one. */
export function createPrivately(path: string): void {
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

/** An open transaction is a lock that the system releases when the process ends, however it ends. */
export function lock(path: string): () => void {
  createPrivately(`${path}.lock`);
  const db = new Database(`${path}.lock`);
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    db.close();
    if (codeOf(error) !== 'SQLITE_BUSY') throw error;
    throw new HistoryError(`another whyz keeps this cluster's history in ${dirname(path)}`);
  }
  return () => {
    db.exec('ROLLBACK');
    db.close();
  };
}

/** Looks without SQLite, which may write to a file that it opens. */
export function checkHeader(path: string): void {
  const header = Buffer.alloc(100);
  const descriptor = openSync(path, 'r');
  try {
    if (readSync(descriptor, header) === 0) return;
  } finally {
    closeSync(descriptor);
  }
  if (header.toString('latin1', 0, magic.length) !== magic) throw new DamagedDatabase('it is not a database');
  refuseNewer(path, header.readInt32BE(userVersionOffset));
}

export function isDamage(error: unknown): boolean {
  if (error instanceof DamagedDatabase) return true;
  return (
    error instanceof Error &&
    /malformed|not a database|no such (table|column)|already exists|unsupported file format/.test(
      error.message,
    )
  );
}

/** Moves the database and its side files into a new folder, and returns that. */
export function setAside(path: string): string {
  const folder = mkdtempSync(join(dirname(path), `damaged-${new Date().toISOString().slice(0, 10)}-`));
  for (const file of [`${path}-wal`, `${path}-shm`, `${path}-journal`, path]) {
    if (existsSync(file)) renameSync(file, join(folder, basename(file)));
  }
  return folder;
}
