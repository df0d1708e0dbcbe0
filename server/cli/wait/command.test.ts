import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { run } from '../run';

test.each([
  [[], 'KIND/NAME'],
  [['deploy/a', '--timeout', '5'], 'Use a duration'],
  [['deploy/a', '--timeout', '0'], 'longer than 0'],
  [['deploy/a', '--hold=-1s'], 'Use a duration'],
  [['deploy/a', '--demo'], 'unknown option'],
])('wait %j exits 2 with one message', async (args, words) => {
  const written = { out: '', err: '' };
  const code = await run(['wait', ...args], {
    env: {},
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([]),
    out: (text) => void (written.out += text),
    err: (text) => void (written.err += text),
  });
  expect([code, written.out]).toEqual([2, '']);
  expect(written.err).toMatch(/^whyz: .*\n$/);
  expect(written.err).toContain(words);
});
