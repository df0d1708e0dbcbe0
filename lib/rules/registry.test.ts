import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { causeLabels, warningLabels } from '../view/finding';
import { causeRules, warningRules } from './registry';

test.each([
  ['causes', causeRules, causeLabels],
  ['warnings', warningRules, warningLabels],
])('each file in %s is registered once, under its own name, and has a label', (folder, rules, labels) => {
  const names = readdirSync(new URL(folder, import.meta.url))
    .filter((file) => !file.endsWith('.test.ts'))
    .map((file) => file.replace(/\.ts$/, ''));
  expect(rules.map(({ id }) => id).sort()).toEqual(names.sort());
  expect(Object.keys(labels).sort(), 'Run: npm run build').toEqual(names);
});
