import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { savedFormats } from './registry';
import { readBytes, textsOf } from '../text/testing/forms';

const sample = (name: string) => readFileSync(new URL(`samples/${name}.txt`, import.meta.url));
const formats = readdirSync(import.meta.dirname)
  .flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? [])
  .filter((name) => !['format', 'registry'].includes(name));

test.each(formats)('the sample of %s reads as plain.txt does', async (name) => {
  const exported = Object.values(await import(`./${name}.ts`)).flat();
  expect(
    savedFormats.filter((format) => exported.includes(format)),
    'It is not in registry.ts',
  ).not.toEqual([]);
  expect(textsOf(await readBytes(sample(name)))).toEqual([String(sample('plain')).trimEnd().split('\n')]);
});
