import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyPatch, diff, type Json } from './patch';

const wire = <Value>(value: Value) => JSON.parse(JSON.stringify(value)) as Value;

/** Few names and values, so that two of them have much in common. */
const { value } = fc.letrec<{ value: Json }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, 0, 1, 'a', 'a text that is long enough to be worth not sending twice'),
    fc.array(tie('value'), { maxLength: 6 }),
    fc.dictionary(fc.constantFrom('id', 'name', 'set', 'items', '__proto__', 'toString'), tie('value')),
  ),
}));
const pair = fc.oneof(
  fc.tuple(value, value),
  fc.array(value).chain((all) => fc.tuple(fc.shuffledSubarray(all), fc.shuffledSubarray(all))),
);

describe('a patch', () => {
  it('turns any value into any other, and leaves the first alone', () => {
    fc.assert(
      fc.property(pair.map(wire), ([before, after]) => {
        const untouched = JSON.stringify(before);
        const patch = wire(diff(before, after));
        expect(diff(before, wire(before))).toBeNull();
        const sorted = (json: Json) => JSON.stringify(json, ['id', 'name', 'set', 'items']);
        const patched = patch ? applyPatch(before, patch) : before;
        expect([sorted(patched), JSON.stringify(patched).length]).toEqual([
          sorted(after),
          JSON.stringify(after).length,
        ]);
        expect(JSON.stringify(before)).toBe(untouched);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  it('holds only the new sample of a window that slides', () => {
    const samples = (from: number) => Array.from({ length: 240 }, (_, n) => ({ at: from + n, depth: 3 }));
    expect(diff(samples(0), samples(1))).toEqual({ items: [[1, 239], { set: { at: 240, depth: 3 } }] });
  });

  it('follows an item that moved and changed, and shares the rest', () => {
    const pod = (name: string, ready: boolean) => ({ name, ready, node: 'n'.repeat(60) });
    const before = { pods: [pod('a', true), pod('b', true)], advice: ['none'] };
    const patch = diff(before, { pods: [pod('b', false), pod('a', true)], advice: ['none'] })!;
    expect(JSON.stringify(patch)).not.toContain('nnn');
    const after = applyPatch(before, patch);
    expect(after.pods[0]).toEqual(pod('b', false));
    expect(after.pods[1]).toBe(before.pods[0]);
    expect(after.advice).toBe(before.advice);
  });
});
