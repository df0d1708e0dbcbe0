import { expect, test } from 'vitest';
import { error, info, workersStarted } from '../testing/lines';
import { KeptLog } from './kept-log';

test('a long log keeps its ends, its milestones, and the first and last three of each problem', () => {
  const log = new KeptLog();
  for (let number = 1; number <= 20_000; number++) {
    const problem = number > 5000 && number <= 6000 && error('retrying', `try ${number} failed`);
    log.append({ number, at: number, text: number === 9000 ? workersStarted() : problem || info('tick') });
  }
  const lines = log.lines();
  const middle = lines.filter(({ number }) => number > 1000 && number < 19_000);
  expect(middle.map(({ number, repeats }) => [number, repeats])).toEqual([
    [5001, 1],
    [5998, 998],
    [5999, 999],
    [6000, 1000],
    [9000, 1],
  ]);
  expect([lines[0]?.number, lines.at(-1)?.number, lines.length]).toEqual([1, 20_000, 305]);
});

test('a line that is delivered twice is kept once', () => {
  const log = new KeptLog();
  for (const number of [1, 2, 1, 2, 3]) log.append({ number, at: null, text: error('retrying', 'no') });
  expect(log.lines().map(({ repeats }) => repeats)).toEqual([1, 2, 3]);
});
