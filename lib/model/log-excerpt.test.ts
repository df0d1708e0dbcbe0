import { expect, test } from 'vitest';
import { excerptToStore } from './log-excerpt';

test('a stored log keeps the first and last line of a wording that nothing knows', () => {
  const lines = Array.from({ length: 2000 }, (_, index) => ({
    number: index + 1,
    at: index * 1000,
    text: `I0304 09:30:00.000001 1 a.go:1] ${[700, 800, 900].includes(index) ? 'warmed shard' : 'tick'} ${index}`,
  }));
  const kept = [...excerptToStore(lines).values()].map(({ text }) => text.split('] ')[1]);
  expect(kept.filter((text) => text.startsWith('warmed'))).toEqual(['warmed shard 700', 'warmed shard 900']);
  expect(kept.length).toBeLessThan(400);
});
