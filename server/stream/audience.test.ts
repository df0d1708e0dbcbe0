import { describe, expect, it, vi } from 'vitest';
import { heartbeatMs, type ServerMessage } from '../../lib/stream/messages';
import { entryOf, sourceOf } from '../../lib/testing/views';
import { ScriptedFeed } from '../testing/scripted-feed';
import { Audience } from './audience';
import { detailIntervalMs } from './open-controller';
import { maxBufferedBytes } from './viewer';

const [a, b] = [entryOf('a'), entryOf('b')];
const line = (number: number) => ({
  number,
  at: null,
  level: null,
  text: '',
  readable: '',
  milestone: false,
});
const types = (messages: ServerMessage[]) => messages.map(({ type }) => type);

function watch() {
  const feed = new ScriptedFeed();
  feed.entries = [a, b];
  const onError = vi.fn();
  const audience = new Audience(feed, onError);
  const sent: ServerMessage[] = [];
  const outlet = { bufferedAmount: 0, send: (text: string) => void sent.push(JSON.parse(text)) };
  const viewer = audience.join(outlet);
  let now = 0;
  const after = (ms: number) => {
    audience.sendBatch((now += ms));
    return sent.splice(0);
  };
  const open = (attempt: string | null = null) => viewer.handle({ type: 'open', key: a.key, attempt });
  return { feed, audience, outlet, viewer, onError, after, open, first: after(0) };
}

describe('the stream', () => {
  it('sends a snapshot, then only what changed', () => {
    const { feed, after, first } = watch();
    expect(first).toEqual([
      { type: 'snapshot', schemaVersion: 1, now: 1000, source: feed.source, controllers: [a, b] },
    ]);
    expect(after(100)).toEqual([]);

    const failing = entryOf('a', { verdict: 'failing' });
    feed.entries = [failing, b];
    expect(after(100)).toEqual([{ type: 'changes', now: 1000, controllers: [failing], removed: [] }]);
    feed.entries = [failing];
    feed.source = sourceOf({ connection: 'unreachable' });
    expect(after(100)).toMatchObject([{ source: feed.source, controllers: [], removed: [b.key] }]);
  });

  it('loses no change for one viewer when another joins', () => {
    const { feed, audience, after } = watch();
    feed.entries = [a];
    const send = vi.fn();
    audience.join({ bufferedAmount: 0, send });
    expect(after(100)).toMatchObject([{ type: 'changes', removed: [b.key] }]);
    expect(send.mock.calls.map(([text]) => JSON.parse(text))).toMatchObject([
      { type: 'snapshot', controllers: [a] },
    ]);
  });

  it('breaks a silence with a heartbeat', () => {
    expect(watch().after(heartbeatMs - 100)).toEqual([{ type: 'heartbeat', now: 1000 }]);
  });

  it('sends the open detail first, then only when changed and at most twice a second', () => {
    const { feed, after, open } = watch();
    open();
    expect(types(after(0))).toEqual(['detail', 'log']);
    feed.entries = [entryOf('a', { restarts: 1 }), b];
    expect(types(after(detailIntervalMs - 1))).toEqual(['changes']);
    expect(after(1)).toMatchObject([{ type: 'detail', detail: { restarts: 1 } }]);
    expect(after(detailIntervalMs)).toEqual([]);
    feed.entries = [b];
    expect(after(detailIntervalMs)).toMatchObject([{ type: 'changes' }, { type: 'detail', detail: null }]);
  });

  it('sends only new log lines, and all of them for another attempt', () => {
    const { feed, after, open } = watch();
    feed.lines = [line(1)];
    open();
    expect(after(0)[1]).toMatchObject({ attempt: 'latest', reset: true, lines: [line(1)] });
    feed.lines = [line(1), line(2)];
    expect(after(detailIntervalMs)).toMatchObject([{ type: 'log', reset: false, lines: [line(2)] }]);
    open('earlier');
    expect(after(0)[1]).toMatchObject({ attempt: 'earlier', reset: true, lines: feed.lines });
  });

  it("resets the log before a browser's copy outgrows what is kept", () => {
    const { feed, after, open } = watch();
    open();
    const resets = [0, 1, 2, 3, 4].map((round) => {
      feed.lines = Array.from({ length: 1000 }, (_, n) => line(round * 1000 + n + 1));
      return after(10_000).some((message) => message.type === 'log' && message.reset);
    });
    expect(resets).toEqual([true, false, false, false, true]);
  });

  it('holds a controller open until the viewer closes it or leaves', () => {
    const { feed, audience, viewer, open } = watch();
    open();
    open('earlier');
    expect(feed.held).toEqual([a.key]);
    viewer.handle({ type: 'close' });
    expect(feed.held).toEqual([]);
    open();
    audience.leave(viewer);
    expect(feed.held).toEqual([]);
  });

  it('sends nothing to a browser that stopped reading, and everything when it resumes', () => {
    const { feed, outlet, after, open } = watch();
    open();
    after(0);
    outlet.bufferedAmount = maxBufferedBytes + 1;
    feed.entries = [a];
    expect(after(heartbeatMs)).toEqual([]);
    outlet.bufferedAmount = 0;
    expect(after(100)).toMatchObject([
      { type: 'snapshot', controllers: [a] },
      { type: 'detail' },
      { reset: true },
    ]);
  });

  it('sends a fresh snapshot when the feed starts over', () => {
    const { feed, after } = watch();
    feed.startOver();
    expect(types(after(100))).toEqual(['snapshot']);
  });

  it('reports a fault and carries on', () => {
    const { feed, after, onError } = watch();
    vi.spyOn(feed, 'current').mockImplementationOnce(() => {
      throw new Error('broken');
    });
    feed.entries = [a];
    expect(after(100)).toEqual([]);
    expect(onError).toHaveBeenCalledOnce();
    expect(types(after(100))).toEqual(['changes']);
  });
});
