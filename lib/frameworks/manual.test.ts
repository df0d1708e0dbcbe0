// Run with `-u` to write the list in docs/frameworks.md again.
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
  sync: /^#> (?:sync-started|source-started|sync-finished|workers-started)/m,
  'informer errors': /^#> source-failing/m,
  'skipped kinds': /^#> source-skipped/m,
  leader: /^#> (?:lease-|leader-seen)/m,
  failures: /^#> (?:failed|loop .*errors=)/m,
  successes: /^#> (?:succeeded|loop .*reconciles=)/m,
  queues: /^#> queue /m,
};

function line(framework: Framework) {
  const file = Object.keys(files).find((name) => Object.values(files[name] ?? {}).includes(framework));
  const samples = readFileSync(new URL(`samples/${file?.replace(/ts$/, 'txt')}`, import.meta.url), 'utf8');
  const read = Object.entries(signals).flatMap(([signal, pattern]) => (pattern.test(samples) ? signal : []));
  const { name, metricsPort, syncTimeoutMs } = framework;
  const assumed = [
    metricsPort && `metrics port ${metricsPort}`,
    syncTimeoutMs && `sync timeout ${formatDuration(syncTimeoutMs)}`,
  ].filter(Boolean);
  return `- **${name}**: ${read.join(', ')}${assumed.length > 0 ? ` (assumes ${assumed.join(', ')})` : ''}.`;
}

test('the manual says of each framework what its file and samples say', async () => {
  const list = frameworks
    .toSorted((a, b) => a.name.localeCompare(b.name, 'en'))
    .map(line)
    .join('\n');
  const text = readFileSync(page, 'utf8').replace(/(?:^- \*\*.*\n)+/m, () => `${list}\n`);
  expect(text).toContain(list);
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(
    page,
  );
});
