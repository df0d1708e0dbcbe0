import Database from 'libsql';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Plan } from './plan';
import { storyOf } from './story';
import { loadTemplates, type Templates } from './templates';

export interface Written {
  bytes: number;
  observations: number;
  /** Those with a log. */
  runs: number;
}

/** Format 1, spelled out, so that it stays what a release left however the server changes. */
const FORMAT_1 = `
  CREATE TABLE observations (seq INTEGER PRIMARY KEY, at REAL NOT NULL, body TEXT NOT NULL);
  CREATE TABLE marks (name TEXT PRIMARY KEY, at REAL NOT NULL);
  PRAGMA user_version = 1;`;
const LEAST_FULLNESS = 0.02;
/** One controller in this many is written twice beforehand, to learn how the size follows the fullness. */
const TRIAL_EVERY = 10;

/** Writes the plan into a new database, within a few percent of `bytes`. */
export async function writeHistory(path: string, plan: Plan, bytes: number): Promise<Written> {
  const templates = await loadTemplates();
  const fullness = fullnessFor(bytes, plan, templates);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  return write(path, plan, templates, fullness);
}

function fullnessFor(bytes: number, plan: Plan, templates: Templates): number {
  const schedules = plan.schedules.filter((_, index) => index % TRIAL_EVERY === 0);
  const sizeAt = (fullness: number): number =>
    (write(':memory:', { ...plan, schedules }, templates, fullness).bytes * plan.schedules.length) /
    schedules.length;
  const [least, most] = [sizeAt(LEAST_FULLNESS), sizeAt(1)];
  if (!(bytes >= least && bytes <= most))
    throw new Error(`This history can take from ${Math.ceil(least / 1e6)} to ${Math.floor(most / 1e6)} MB.`);
  return LEAST_FULLNESS + ((1 - LEAST_FULLNESS) * (bytes - least)) / (most - least);
}

function write(path: string, plan: Plan, templates: Templates, fullness: number): Written {
  const db = new Database(path);
  try {
    // The write-ahead log comes last, or everything would be written twice.
    db.exec(`PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = OFF; ${FORMAT_1} BEGIN`);
    const insert = db.prepare('INSERT INTO observations VALUES (?, ?, ?)');
    const runs = new Set<string>();
    let observations = 0;
    for (const hour of storyOf(plan, templates, fullness)) {
      for (const each of hour) {
        insert.run(++observations, each.at, JSON.stringify(each));
        if (each.type === 'log') runs.add(each.run.id);
      }
    }
    db.exec(`INSERT INTO marks VALUES ('seen', ${plan.to}); COMMIT; PRAGMA journal_mode = WAL`);
    const size = db.prepare(
      'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size',
    );
    const { bytes } = size.get() as { bytes: number };
    return { bytes, observations, runs: runs.size };
  } finally {
    db.close();
  }
}
