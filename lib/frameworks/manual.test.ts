// Run with `-u` to write the table of docs/frameworks.md again.
import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { formatDuration } from '../text/format';
import type { Framework } from './read/framework';
import { frameworks } from './read/registry';

const page = new URL('../../docs/frameworks.md', import.meta.url).pathname;
const files = import.meta.glob<Record<string, Framework>>(['./*.ts', '!./*.test.ts'], { eager: true });

/** What the samples prove that whyz reads, by the meanings that they give. */
const signals = {
  'the start of sync': /^#> (?:sync-started|source-started)/m,
  'its end': /^#> (?:sync-finished|workers-started)/m,
  'failing informers': /^#> source-failing/m,
  'kinds that it does without': /^#> source-skipped/m,
  'the leader': /^#> (?:lease-|leader-seen)/m,
  'failed reconciles': /^#> (?:failed|loop .*errors=)/m,
  'successful ones': /^#> (?:succeeded|loop .*reconciles=)/m,
  queues: /^#> queue /m,
};

function row(framework: Framework) {
  const file = Object.keys(files).find((name) => Object.values(files[name] ?? {}).includes(framework));
  const samples = readFileSync(new URL(`samples/${file?.replace(/ts$/, 'txt')}`, import.meta.url), 'utf8');
  const read = Object.entries(signals).flatMap(([signal, pattern]) => (pattern.test(samples) ? signal : []));
  const { name, limits, metricsPort, syncTimeoutMs, election } = framework;
  const assumed = [
    metricsPort && `metrics on port ${metricsPort}`,
    syncTimeoutMs && `a sync timeout of ${formatDuration(syncTimeoutMs)}`,
    election?.standsAgain && 'it outlives a lost lease',
    election?.followers && 'followers work too',
  ];
  const list = (items: unknown[]) =>
    items
      .filter(Boolean)
      .join(', ')
      .replace(/^its end/, 'the end of sync')
      .replace(/^./, (first) => first.toUpperCase());
  return `| ${name} | ${list(read)} | ${list(assumed)} | ${limits} |`;
}

test('the manual says of each framework what its file and samples say', async () => {
  const rows = frameworks.toSorted((a, b) => a.name.localeCompare(b.name, 'en')).map(row);
  const table = ['| Framework | whyz reads | It assumes | Limits |', '| - | - | - | - |', ...rows].join('\n');
  const text = readFileSync(page, 'utf8').replace(/^\| Framework .*\n(?:\|.*\n)*/m, () => `${table}\n`);
  expect(text).toContain(table);
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(
    page,
  );
});
