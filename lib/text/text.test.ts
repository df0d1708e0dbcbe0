import { expect, test } from 'vitest';
import { withoutControls } from './clean';
import { formatDuration, listOf } from './format';
import { shellCommand } from './shell';

test.each([
  [480, '480 ms'],
  [2500, '2.5 s'],
  [9990, '10 s'],
  [59_700, '1m'],
  [130_000, '2m 10s'],
  [11_100_000, '3h 5m'],
  [90_000_000, '1d 1h'],
  [-5, '0 s'],
])('%d ms is %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test('a long list says how many it left out', () => {
  expect([listOf(['a']), listOf(['a', 'b']), listOf(['a', 'b', 'c', 'd'])]).toEqual([
    'a',
    'a and b',
    'a, b and 2 more',
  ]);
});

test('every word of a command stays one word', () => {
  expect(shellCommand('kubectl', 'a=b', "it's", '$(id)', 'x\ny', '')).toBe(
    `kubectl a=b 'it'\\''s' '$(id)' 'x y' ''`,
  );
});

test('nothing that steers a terminal survives', () => {
  expect(withoutControls('\u001b[31mred\u001b[0m\u0007\r\u009b\u202e\tend\n')).toBe('red\tend\n');
});
