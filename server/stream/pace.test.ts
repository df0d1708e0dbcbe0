import { describe, expect, it, vi } from 'vitest';
import type { ServerMessage } from '../../lib/stream/messages';
import { applyPatch } from '../../lib/stream/patch';
import { entryOf, sourceOf } from '../../lib/testing/views';
import type { ControllerDetail } from '../../lib/view/detail';
import type { ControllerEntry } from '../../lib/view/entry';
import { ScriptedFeed } from '../testing/scripted-feed';
import { Audience } from './audience';

const stepMs = 40;
const key = entryOf('c0').key;
const bulky = (index: number, round: number) =>
  entryOf(`c${index}`, { headline: 'x'.repeat(3000), restarts: round });
const lines = (round: number) =>
  Array.from({ length: 150 }, (_, n) => ({
    number: round * 150 + n + 1,
    at: null,
    level: null,
    text: 'y'.repeat(200),
    readable: '',
    milestone: false,
  }));

function cluster(size: number) {
  const feed = new ScriptedFeed();
  const audience = new Audience(feed, (error) => expect.unreachable(String(error)));
  let [now, round] = [0, 0];
  const step = (isSlow = false) => audience.sendBatch((now += stepMs), () => isSlow);
  const changeAll = () => {
    feed.entries = Array.from({ length: size }, (_, index) => bulky(index, round));
    feed.lines = lines(round++);
  };
  const storm = (seconds: number) => {
    for (const end = now + seconds * 1000; now < end; step()) changeAll();
  };
  function join(patches: boolean) {
    const seen = {
      bytes: 0,
      types: new Set<string>(),
      entries: new Map<string, ControllerEntry>(),
      detail: null as ControllerDetail | null,
    };
    const send = (text: string) => {
      const message = JSON.parse(text) as ServerMessage;
      seen.bytes += text.length;
      seen.types.add(message.type);
      if ('controllers' in message) for (const it of message.controllers) seen.entries.set(it.key, it);
      if (message.type === 'changes') {
        for (const gone of message.removed) seen.entries.delete(gone);
        for (const it of message.patched ?? [])
          seen.entries.set(it.key, applyPatch(seen.entries.get(it.key)!, it.patch));
      }
      if (message.type === 'detail') seen.detail = message.detail;
      if (message.type === 'detail-patch') seen.detail = applyPatch(seen.detail, message.patch);
    };
    const viewer = audience.join({ bufferedAmount: 0, send });
    if (patches) viewer.handle({ type: 'accept-patches' });
    viewer.handle({ type: 'open', key, attempt: null });
    step();
    seen.bytes = 0;
    return seen;
  }
  changeAll();
  return { feed, step, storm, join };
}

describe.each([true, false])('a viewer (patches: %s)', (patches) => {
  it('gets under 50 kB a second in a storm that ten watch, news of every row, and the truth in the end', () => {
    const { feed, step, storm, join } = cluster(40);
    const seen = join(patches);
    for (let others = 0; others < 9; others++) join(true);
    storm(30);
    expect(seen.bytes / 30).toBeLessThan(50_000);
    expect(Math.min(...[...seen.entries.values()].map(({ restarts }) => restarts))).toBeGreaterThan(500);
    expect([seen.types.has('detail-patch'), seen.types.has('log')]).toEqual([patches, true]);
    feed.entries = feed.entries.slice(0, -1);
    for (let ms = 0; ms < 10_000; ms += stepMs) step();
    expect([...seen.entries.values()]).toEqual(feed.entries);
    expect(seen.detail).toEqual(feed.current().model.detail(key, null, 0));
  });

  it('gets each of twenty restarts a second within a second, when it is alone', () => {
    const { feed, step, join } = cluster(20);
    const seen = join(patches);
    for (let restarts = 1; restarts <= 30; restarts++) {
      feed.entries = feed.entries.map((_, index) => bulky(index, restarts));
      for (let ms = 0; ms < 1000; ms += stepMs) step();
      expect([...seen.entries.values()]).toEqual(feed.entries);
    }
  });

  it('gets a new verdict at once in a storm, and every row when the connection changes', () => {
    const { feed, step, storm, join } = cluster(40);
    const seen = join(patches);
    storm(8);
    const failing = { ...bulky(39, 0), verdict: 'failing' as const };
    feed.entries = feed.entries.with(39, failing);
    step();
    expect(seen.entries.get(failing.key)).toEqual(failing);
    feed.source = sourceOf({ connection: 'unreachable' });
    step();
    expect([...seen.entries.values()]).toEqual(feed.entries);
  });

  it('gets a new verdict on the open page while a large detail is still paid off', () => {
    const { feed, step, join } = cluster(1);
    const seen = join(patches);
    const show = (changes: Partial<ControllerEntry>) => {
      feed.entries = [entryOf('c0', changes)];
      for (let ms = 0; ms < 600; ms += stepMs) step();
      return seen.detail;
    };
    expect(show({ headline: 'z'.repeat(500_000), restarts: 1 })?.restarts).toBe(1);
    expect(show({ restarts: 2 })?.restarts).toBe(1);
    expect(show({ restarts: 3, verdict: 'failing' })).toMatchObject({ restarts: 3, verdict: 'failing' });
  });

  it('gets a slow list in one batch and the open page in the next, however slow that is', () => {
    const { feed, step, join } = cluster(1);
    const seen = join(patches);
    for (let ms = 0; ms < 600; ms += stepMs) step();
    feed.entries = [entryOf('c0', { restarts: 9 })];
    step(true);
    expect([seen.entries.get(key)?.restarts, seen.detail?.restarts]).toEqual([9, 0]);
    step(true);
    expect(seen.detail?.restarts).toBe(9);
  });

  it('gets a new verdict on the open page together with a slow list', () => {
    const { feed, step, join } = cluster(1);
    const seen = join(patches);
    for (let ms = 0; ms < 600; ms += stepMs) step();
    feed.entries = [entryOf('c0', { verdict: 'failing' })];
    step(true);
    expect(seen.detail?.verdict).toBe('failing');
  });

  it('gets each change of a quiet cluster with the next batch', () => {
    const { feed, step, join } = cluster(500);
    const seen = join(patches);
    for (let index = 0; index < 50; index++) {
      feed.entries = feed.entries.with(index, bulky(index, 7));
      step();
      expect(seen.entries.get(bulky(index, 7).key)?.restarts).toBe(7);
      for (let wait = 0; wait < 5; wait++) step();
    }
  });
});

describe('a viewer of whole entries among ten, whose sparklines alone would use up its bytes', () => {
  function busy() {
    const { feed, step, join } = cluster(50);
    const seen = join(false);
    for (let others = 0; others < 9; others++) join(true);
    let steps = 0;
    const run = (ms: number, restartsOf: (index: number) => number) => {
      for (let left = ms; left > 0; left -= stepMs) {
        steps++;
        feed.entries = feed.entries.map((_, index) => ({
          ...bulky(index, restartsOf(index)),
          examined: steps,
        }));
        step();
      }
    };
    return { seen, run, shown: () => [...seen.entries.values()] };
  }

  it('sees the restarts of ten controllers with the next batch, at the usual rate', () => {
    const { seen, run, shown } = busy();
    for (let round = 1; round <= 10; round++) {
      const restartsOf = (index: number) => (index < 40 ? 0 : round);
      run(stepMs, restartsOf);
      expect(shown().map(({ restarts }) => restarts)).toEqual(shown().map((_, index) => restartsOf(index)));
      run(6000 - stepMs, restartsOf);
    }
    expect(seen.bytes / 60).toBeGreaterThan(30_000);
    expect(seen.bytes / 60).toBeLessThan(36_000);
  });

  it('still gets the other rows while restarts never stop', () => {
    const { seen, run, shown } = busy();
    let restarts = 0;
    const restartsOf = (index: number) => (index < 5 ? 0 : ++restarts);
    run(5000, restartsOf);
    const before = Math.max(...shown().map(({ examined }) => examined));
    run(12_000, restartsOf);
    expect(Math.min(...shown().map(({ examined }) => examined))).toBeGreaterThan(before);
    expect(seen.bytes / 17).toBeLessThan(50_000);
  });
});

it('builds a detail and its log no more often for twenty viewers than for one', () => {
  const [one, twenty] = [1, 20].map((viewers) => {
    const { feed, step, join } = cluster(1);
    for (let index = 0; index < viewers; index++) join(true);
    const { model } = feed.current();
    const spies = [vi.spyOn(model, 'detail'), vi.spyOn(model, 'log')];
    for (let ms = 0; ms < 5200; ms += stepMs) step();
    return spies.map((spy) => spy.mock.calls.length);
  });
  expect(one).toEqual([10, 10]);
  expect(twenty?.[0]).toBe(10);
  expect(twenty?.[1]).toBeLessThanOrEqual(11);
});
