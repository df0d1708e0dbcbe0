import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Sqlite from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ClusterModel } from '../../lib/present/cluster-model';
import type { Observation } from '../../lib/observations/observation';
import { temporaryFolder } from '../cluster/testing/servers';
import { readRecording } from '../recording/read';
import { writeRecording } from '../recording/write';
import { Journal } from './journal';
import { firstValue } from './schema';
import { Store } from './store';
import { storedIn } from './testing/harness';
import { fileInMemory, findUnlistedIncidents, upgrade } from './upgrade';

const fixture = (name: string) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));

const { signal } = new AbortController();

function copyOf(name: string) {
  const path = join(temporaryFolder(), 'history.db');
  copyFileSync(fixture(name), path);
  return path;
}

async function upgraded(path: string) {
  const first = Store.forWriting(path);
  if (first.isUnfiled) await upgrade(first, signal);
  first.close();
  const store = Store.forReading(path);
  onTestFinished(() => store.close());
  expect(store.isUnfiled).toBe(false);
  return new Journal(store);
}

function summaryOf(observations: Observation[]) {
  const model = new ClusterModel();
  for (const observation of observations) model.apply(observation);
  const entries = model.entries(observations.at(-1)?.at ?? 0);
  return {
    types: [...new Set(observations.map(({ type }) => type))].sort().join(' '),
    count: observations.length,
    cause: entries.find(({ name }) => name === 'cluster-operator')?.cause?.id,
  };
}

it('text that an earlier release stored with a password in it is redacted when it is read', async () => {
  const run = { podUid: 'a', container: 'manager', id: 'a#1' };
  const lines = [{ number: 1, at: 1, text: 'settings: DB_PASSWORD: letmein' }];
  const log: Observation = {
    type: 'log',
    at: 1,
    controller: 'db/Deployment/a',
    run,
    lines,
    afterGap: false,
    caughtUp: true,
  };
  const [recording, stored] = [join(temporaryFolder(), 'old.whyz'), join(temporaryFolder(), 'history.db')];
  await writeRecording(recording, {
    header: { cluster: 'a', startsAt: 0, opensAt: 0, endsAt: 2 },
    observations: [log],
  });
  expect(JSON.stringify((await readRecording(recording)).observations)).toContain('DB_PASSWORD: [redacted]"');

  copyFileSync(fixture('format-1.db'), stored);
  const raw = new Sqlite(stored);
  raw.exec(`UPDATE observations SET body = replace(body, 'Starting EventSource', 'password: letmein')`);
  raw.close();
  const text = JSON.stringify(storedIn(await upgraded(stored)));
  expect([text.includes('password: [redacted]'), text.includes('letmein')]).toEqual([true, false]);
});

// People keep these files. Never write the fixtures again: a new format gets new ones beside them.
describe('every later release must open, whole,', () => {
  it('a database of format 1', async () => {
    expect(summaryOf(storedIn(await upgraded(copyOf('format-1.db'))))).toMatchInlineSnapshot(`
      {
        "cause": "cache-sync-timeout",
        "count": 183,
        "types": "connected event lease log metrics node object-count pod pod-gone readyz signal-lost workload",
      }
    `);
  });

  it('the same without changing it, and with its incidents', async () => {
    const path = copyOf('format-1.db');
    const store = Store.forReading(path);
    const journal = await fileInMemory(store, signal);
    expect(storedIn(journal)).toEqual(storedIn(await upgraded(copyOf('format-1.db'))));
    const key = [...journal.catalog.files.keys()].find((each) => each.endsWith('/cluster-operator')) ?? '';
    expect(JSON.stringify(await findUnlistedIncidents(journal, key, signal))).toContain('cache-sync-timeout');
    store.close();
    expect(readFileSync(path).equals(readFileSync(fixture('format-1.db')))).toBe(true);
  });

  it('a database whose upgrade was cut off by kill -9', async () => {
    const path = copyOf('format-1.db');
    const raw = new Sqlite(path);
    for (let doubling = 0; doubling < 6; doubling++)
      raw.exec('INSERT INTO observations (at, body) SELECT at, body FROM observations');
    raw.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    const bodies = () => firstValue(raw, 'SELECT group_concat(body) FROM observations');
    const before = bodies();
    const program = fileURLToPath(new URL('./testing/killed-upgrade.ts', import.meta.url));
    const [, killedBy] = await once(spawn(process.execPath, ['--import', 'tsx', program, path]), 'close');
    expect(killedBy).toBe('SIGKILL');
    expect(firstValue(raw, 'SELECT count(DISTINCT seq) FROM entries')).toBe(5000);
    expect(storedIn(await upgraded(path))).toHaveLength(183 * 2 ** 6);
    expect(bodies() === before).toBe(true);
    raw.close();
  });

  it('a recording of format 1', async () => {
    const { observations, truncated } = await readRecording(fixture('format-1.whyz'));
    expect(truncated).toBe(false);
    expect(summaryOf(observations)).toMatchInlineSnapshot(`
      {
        "cause": "cache-sync-timeout",
        "count": 184,
        "types": "connected event lease log metrics node object-count pod pod-gone readyz signal-lost surveyed workload",
      }
    `);
  });
});
