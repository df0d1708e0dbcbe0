import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Sqlite from 'libsql';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ClusterModel } from '../../lib/present/cluster-model';
import type { Observation } from '../../lib/observations/observation';
import { temporaryFolder } from '../cluster/testing/servers';
import { readRecording } from '../recording/read';
import { writeRecording } from '../recording/write';
import { openDatabase } from './open';

const fixture = (name: string) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));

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
  const database = openDatabase(stored);
  onTestFinished(() => database.close());
  const text = JSON.stringify([...database.journal.ledger.observations()]);
  expect([text.includes('password: [redacted]'), text.includes('letmein')]).toEqual([true, false]);
});

// People keep these files. Never write the fixtures again: a new format gets new ones beside them.
describe('every later release must open, whole,', () => {
  it('a database of format 1', () => {
    const path = join(temporaryFolder(), 'history.db');
    copyFileSync(fixture('format-1.db'), path);
    const database = openDatabase(path);
    onTestFinished(() => database.close());
    expect(database.loss).toBeNull();
    expect(summaryOf([...database.journal.ledger.observations()])).toMatchInlineSnapshot(`
      {
        "cause": "cache-sync-timeout",
        "count": 183,
        "types": "connected event lease log metrics node object-count pod pod-gone readyz signal-lost workload",
      }
    `);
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
