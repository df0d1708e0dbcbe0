import { describe, expect, it } from 'vitest';
import type { ServerMessage } from '../../lib/stream/messages';
import { entryOf, logLine, sourceOf } from '../../lib/testing/views';
import type { ControllerDetail } from '../../lib/view/detail';
import { initialState, maxLogLines, reduceStream, type StreamAction } from './state';

const key = 'db/Deployment/a';
const detail = entryOf('a') as ControllerDetail;
const heard = (message: ServerMessage): StreamAction => ({ type: 'message', message, localAt: 7 });
const snapshot = (...controllers: ReturnType<typeof entry>[]) =>
  heard({ type: 'snapshot', now: 1, schemaVersion: 1, source: sourceOf(), controllers });
const log = (attempt: string, reset: boolean, numbers: number[]) =>
  heard({ type: 'log', now: 1, key, attempt, reset, lines: numbers.map((number) => logLine(number)) });
const open: StreamAction = { type: 'open', key, attempt: null };
const after = (...actions: StreamAction[]) => actions.reduce(reduceStream, initialState);
const lineNumbers = (...actions: StreamAction[]) =>
  after(open, ...actions).open?.log?.lines.map((line) => line.number) ?? [];

describe('the list of controllers', () => {
  it('stays worst first as entries change, come and go', () => {
    const controllers = [entryOf('c', { verdict: 'failing' }), entryOf('d', { verdict: 'starting' })];
    const state = after(
      snapshot(entryOf('a'), entryOf('b'), entryOf('c')),
      heard({ type: 'changes', now: 2, controllers, removed: [key] }),
    );
    expect(state.controllers.map(({ name }) => name)).toEqual(['c', 'd', 'b']);
    expect(state.source).toEqual(sourceOf());
  });

  it('moves a row that a patch makes worse', () => {
    const patched = [{ key: entryOf('b').key, patch: { fields: { verdict: { set: 'failing' } } } }];
    const changes = heard({ type: 'changes', now: 2, controllers: [], removed: [], patched });
    expect(after(snapshot(entryOf('a'), entryOf('b')), changes).controllers).toEqual([
      entryOf('b', { verdict: 'failing' }),
      entryOf('a'),
    ]);
  });

  it('outlives a lost connection, and is replaced by the next snapshot', () => {
    expect(after(snapshot(entryOf('a')), { type: 'lost' })).toMatchObject({
      link: 'lost',
      controllers: [{ name: 'a' }],
    });
    expect(after(snapshot(entryOf('a')), { type: 'lost' }, snapshot(entryOf('b')))).toMatchObject({
      link: 'open',
      controllers: [{ name: 'b' }],
    });
  });

  it('is untouched by a heartbeat, which only sets the clock', () => {
    const before = after(snapshot(entryOf('a')));
    const state = reduceStream(before, heard({ type: 'heartbeat', now: 99 }));
    expect(state.controllers).toBe(before.controllers);
    expect(state.heard).toEqual({ serverAt: 99, localAt: 7 });
  });
});

describe('the open controller', () => {
  const answer = heard({ type: 'detail', now: 1, key, detail });

  it('ignores late messages about the one that was open before', () => {
    const state = after(
      open,
      answer,
      { type: 'open', key: 'other', attempt: null },
      answer,
      log('x', true, [1]),
    );
    expect(state.open).toEqual({ key: 'other', attempt: null, answered: false, detail: null, log: null });
  });

  it('is patched, but not by what was meant for the attempt that was open before', () => {
    const patch = { fields: { restarts: { set: 9 } } };
    const patched = heard({ type: 'detail-patch', now: 1, key, patch });
    expect(after(open, answer, patched).open?.detail).toEqual({ ...detail, restarts: 9 });
    expect(after(open, answer, { type: 'open', key, attempt: 'x' }, patched).open?.detail).toBe(detail);
  });

  it('stays on screen while another attempt is fetched', () => {
    expect(after(open, answer, { type: 'open', key, attempt: 'x' }).open).toMatchObject({
      attempt: 'x',
      detail,
    });
  });

  it('is dropped with its log when rights change, and on sign-out', () => {
    const changed = heard({
      type: 'snapshot',
      now: 1,
      schemaVersion: 1,
      source: sourceOf(),
      controllers: [],
      rightsChanged: true,
    });
    const shown = [snapshot(entryOf('a')), open, answer, log('x', true, [1])];
    const emptied = { controllers: [], open: { key, answered: false, detail: null, log: null } };
    expect(after(...shown, snapshot()).open?.detail).toBe(detail);
    expect(after(...shown, changed)).toMatchObject(emptied);
    expect(after(...shown, { type: 'forget' })).toMatchObject({ ...emptied, source: null });
  });

  it('appends new lines, and starts over on a reset or another attempt', () => {
    expect(lineNumbers(log('x', true, [1]), log('x', false, [2]))).toEqual([1, 2]);
    expect(lineNumbers(log('x', true, [1]), log('x', true, [5]))).toEqual([5]);
    expect(lineNumbers(log('x', true, [1]), log('y', false, [9]))).toEqual([9]);
  });

  it('caps an endless log by dropping its middle', () => {
    const numbers = Array.from({ length: maxLogLines }, (_, index) => index + 1);
    const kept = lineNumbers(log('x', true, numbers), log('x', false, [9001, 9002]));
    expect([kept.length, kept[0], kept.at(-1)]).toEqual([maxLogLines, 1, 9002]);
  });
});
