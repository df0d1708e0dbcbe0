import { describe, expect, it } from 'vitest';
import { findGoPanic } from './go-panic';

const STACK = ['', 'goroutine 9 [running]:', 'main.run()', '\t/src/main.go:20 +0x1d'];

describe('findGoPanic', () => {
  it.each([
    [['panic: boom'], 'boom'],
    [['panic: nil pointer', '[signal SIGSEGV: segmentation violation code=0x1]'], 'nil pointer'],
    [['panic: boom [recovered]', '\tpanic: boom'], 'boom'],
    [['panic: boom [recovered, repanicked]'], 'boom'],
    [['panic: first', '\tpanic: second'], 'first\nsecond'],
    [
      ['panic: bad config:', '', 'no region', 'I0304 10:00:00.000000 1 a.go:1] tick'],
      'bad config:\nno region',
    ],
    [['fatal error: concurrent map writes', 'fatal error: concurrent map writes'], 'concurrent map writes'],
    [['fatal error: stack overflow', '', 'runtime stack:', 'runtime.throw({0x1, 0x2})'], 'stack overflow'],
  ])('reads %j', (opening, message) => {
    const header = opening.length + 2;
    expect(findGoPanic(['starting', ...opening, ...STACK])).toMatchObject({
      index: 1,
      kind: opening[0]?.split(':')[0],
      message,
      goroutine: { id: 9, index: header, frames: [{ function: 'main.run', line: 20, index: header + 1 }] },
    });
  });

  it('takes the last of several runs', () => {
    expect(findGoPanic(['panic: old', ...STACK, 'panic: new', ...STACK])?.message).toBe('new');
  });

  it('reads a panic whose stack was cut off', () => {
    expect(findGoPanic(['panic: boom', 'exit status 2'])).toMatchObject({ message: 'boom', goroutine: null });
  });

  it.each([
    [['level=error msg="panic: boom"', ...STACK]],
    [['http: panic serving 10.0.0.1:5000: boom', ...STACK]],
    [['panic: boom [recovered]', 'reconciled']],
    [[]],
  ])('finds none in %j', (lines) => {
    expect(findGoPanic(lines)).toBeNull();
  });
});
