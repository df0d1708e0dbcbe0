import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { foldCommand } from './fold-command';
import { shellCommand } from './shell';

/** The words that a real shell makes of the pasted lines. */
function pasted(words: string[]) {
  const lines = foldCommand(shellCommand('printf', '%s\\0', ...words), 15, 80);
  const read = execFileSync('sh', ['-c', lines.join('\n')], { encoding: 'utf8' });
  return { lines, read: read.split('\0').slice(0, -1) };
}

test.each([
  [['get', 'pods']],
  [['-n', 'n'.repeat(63), 'rollout', 'undo', `deployment/${'d'.repeat(63)}`, '--to-revision=1']],
  [['it’s a "name" with $(spaces)', "and a ' quote, \\ `too`", 'x'.repeat(40), '{not, JSON}', '']],
])('%j fits, and stays the same command', (words) => {
  const { lines, read } = pasted(words);
  expect(read).toEqual(words);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test('a long patch is broken between its JSON tokens, never inside a string', () => {
  const patch = { spec: { containers: [1, 2, 3, 4].map((n) => ({ name: `a,b{[c"\\ ${n}`, port: 8081 })) } };
  const { lines, read } = pasted(['-p', JSON.stringify(patch), '--dry-run']);
  expect([read[0], JSON.parse(read[1]!), read[2]]).toEqual(['-p', patch, '--dry-run']);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test('a word longer than the page stays whole', () => {
  const word = `{${'a,'.repeat(60)}}`;
  expect(pasted(['-p', word]).read).toEqual(['-p', word]);
});
