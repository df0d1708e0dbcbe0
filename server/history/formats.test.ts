import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Board } from '../../lib/board/board';
import type { Observation } from '../../lib/observations/observation';
import { readRecording } from '../recording/read';
import { openDatabase } from './open';
import { scratchFolder } from './testing/harness';

const fixture = (name: string) => fileURLToPath(new URL(`./fixtures/${name}`, import.meta.url));

function summaryOf(observations: Observation[]) {
  const board = new Board();
  for (const observation of observations) board.apply(observation);
  const entries = board.entries(observations.at(-1)?.at ?? 0);
  return {
    types: [...new Set(observations.map(({ type }) => type))].sort().join(' '),
    count: observations.length,
    cause: entries.find(({ name }) => name === 'cluster-operator')?.cause?.id,
  };
}

// People keep these files. Never write the fixtures again: a new format gets new ones beside them.
describe('every later release must open, whole,', () => {
  it('a database of format 1', () => {
    const path = join(scratchFolder(), 'history.db');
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
