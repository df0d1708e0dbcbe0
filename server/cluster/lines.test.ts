import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from './lines';

async function batches(chunks: (string | Buffer)[], max: number) {
  const result: string[][] = [];
  for await (const batch of readLines(Readable.from(chunks), max)) result.push(batch);
  return result;
}

test('yields a batch for each chunk that ends a line, and the unfinished last line', async () => {
  expect(await batches(['a\n\nb', 'c', 'd\r\ne\nf'], 10)).toEqual([['a', ''], ['bcd', 'e'], ['f']]);
});

test('marks a cut line and carries on after it', async () => {
  const lines = await batches(['abcd\r\nabcde\n', 'x'.repeat(99), 'x'.repeat(99), '\nok\n'], 4);
  expect(lines.flat()).toEqual(['abcd', 'abcd…', 'xxxx…', 'ok']);
});

test('never cuts a character in half', async () => {
  expect(await batches(['abc😀def\n'], 4)).toEqual([['abc…']]);
});

test('gives the same lines wherever the chunks break', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\n', '\r') });
  await fc.assert(
    fc.asyncProperty(text, async (content) => {
      const bytes = Buffer.from(content);
      const oneByOne = [...bytes].map((byte) => Buffer.of(byte));
      expect((await batches(oneByOne, 5)).flat()).toEqual((await batches([bytes], 5)).flat());
    }),
  );
});
