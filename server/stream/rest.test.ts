import { expect, test } from 'vitest';
import { Rest } from './rest';

test('one slow round earns no rest, and several earn four times their length, up to a limit', () => {
  const rest = new Rest();
  expect([1, 70, 70, 900, 900, 1].map((ms) => rest.after(ms, false))).toEqual([40, 40, 280, 280, 500, 40]);
});

test('a round that is sent in two batches earns the rest of both', () => {
  const rest = new Rest();
  const rests = [12, 60, 12, 60].map((ms) => rest.after(ms, ms === 12));
  expect(rests).toEqual([40, 40, 40, 288]);
});

test('feeds that take turns at being slow still get their rest', () => {
  const rest = new Rest();
  expect([30, 30, 30, 30].map((ms) => rest.after(ms, true)).at(-1)).toBe(240);
});
