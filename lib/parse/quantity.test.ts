import { expect, it } from 'vitest';
import { parseQuantity } from './quantity';

it.each([
  ['128Mi', 134_217_728],
  ['1.5Ki', 1536],
  ['1G', 1e9],
  ['500m', 0.5],
  ['12e3', 12_000],
  ['1E', 1e18],
  ['7', 7],
])('reads %s', (text, value) => {
  expect(parseQuantity(text)).toBe(value);
});

it.each(['', 'Mi', '1MB', '1K', '1 Gi', '1e999'])('refuses %j', (text) => {
  expect(parseQuantity(text)).toBeNull();
});
