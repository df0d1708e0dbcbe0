import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ClusterModel } from '../../lib/present/cluster-model';
import type { ServerMessage } from '../../lib/stream/messages';
import type { Feed } from '../feed/feed';
import { Player } from '../feed/player';
import { sampleKey, sampleRecording, startsAt } from '../testing/sample-recording';
import { ScriptedFeed } from '../testing/scripted-feed';
import { Audience } from './audience';
import { parseClientMessage } from './client-message';
import { restrictFeed } from '../feed/restricted-feed';
import { HistoryWriter } from '../history/writer';

function theatre(live?: Feed) {
  let real = 0;
  const audience = new Audience(live ?? new Player(sampleRecording(), false, () => real), (error) => {
    throw error;
  });
  const join = () => {
    const sent: ServerMessage[] = [];
    const viewer = audience.join({ bufferedAmount: 0, send: (text) => void sent.push(JSON.parse(text)) });
    return { viewer, take: () => sent.splice(0) };
  };
  return { audience, join, wait: (ms: number) => audience.sendBatch((real += ms)) };
}

describe('playback', () => {
  it('starts each viewer at the opening moment, and moves only the one who asks', () => {
    const { audience, join, wait } = theatre();
    const first = join();
    wait(25_000);
    const second = join();
    wait(0);
    expect(first.take()).toMatchObject([{ now: startsAt + 35_000 }]);
    expect(second.take()).toMatchObject([{ now: startsAt + 10_000 }]);

    second.viewer.handle({ type: 'playback', speed: 0 });
    wait(4000);
    expect(first.take().at(-1)?.now).toBe(startsAt + 39_000);
    expect(second.take()).toMatchObject([{ type: 'snapshot', now: startsAt + 10_000 }]);
    audience.leave(first.viewer);
    expect(audience.size).toBe(1);
  });

  it('takes the open controller along, both ways', () => {
    const { join, wait } = theatre();
    const { viewer, take } = join();
    viewer.handle({ type: 'open', key: sampleKey, attempt: null });
    const causeAt = (offset: number) => {
      viewer.handle({ type: 'playback', at: startsAt + offset, speed: 0 });
      wait(100);
      const detail = take().find((message) => message.type === 'detail')?.detail;
      return detail && (detail.cause?.id ?? 'none');
    };
    expect([5000, 40_000, 29_000].map(causeAt)).toEqual(['none', 'oom-killed', 'none']);
  });

  it('folds the recording once for a whole drag', () => {
    const { join, wait } = theatre();
    const { viewer, take } = join();
    wait(40_000);
    take();
    const apply = vi.spyOn(ClusterModel.prototype, 'apply');
    for (let second = 50; second >= 5; second--)
      viewer.handle({ type: 'playback', at: startsAt + second * 1000 });
    wait(0);
    expect(take()).toMatchObject([{ type: 'snapshot', now: startsAt + 5000 }]);
    expect(apply).toHaveBeenCalledTimes(3);
    apply.mockRestore();
  });

  it('of a speed alone is ignored for a live cluster', () => {
    const { join, wait } = theatre(new ScriptedFeed());
    const { viewer, take } = join();
    wait(0);
    take();
    viewer.handle({ type: 'playback', speed: 0 });
    wait(100);
    expect(take()).toEqual([]);
  });

  it.each(['"speed":-1', '"speed":17', '"speed":"2"', '"at":1e999'])('refuses %s', (field) => {
    expect(parseClientMessage(`{"type":"playback",${field}}`)).toBeNull();
  });

  it.each([{ at: 5 }, { speed: 0 }, { at: 5, speed: 0.5 }])('accepts %j', (request) => {
    const message = { type: 'playback', ...request };
    expect(parseClientMessage(JSON.stringify(message))).toEqual(message);
  });
});

describe("a live cluster's past", () => {
  async function rewound() {
    const writer = await HistoryWriter.start({ path: null, cluster: 'test', namespaces: [], warn: vi.fn() });
    onTestFinished(() => writer.close());
    const at = Date.now() - 60_000;
    for (const each of sampleRecording().observations) writer.feed.apply({ ...each, at: at - 1000 });
    writer.feed.apply({ type: 'workload-gone', at: at + 1000, controller: sampleKey });
    const { audience, join, wait } = theatre(writer.feed);
    const [{ viewer, take }, other] = [join(), join()];
    wait(0);
    for (const each of [take, other.take]) expect(each()).toMatchObject([{ controllers: [] }]);
    audience.handle(viewer, { type: 'playback', at, speed: 0 });
    audience.handle(viewer, { type: 'open', key: sampleKey, attempt: null });
    const next = async (count: number) => {
      const sent: ServerMessage[] = [];
      await vi.waitUntil(() => (wait(1), sent.push(...take()) >= count), { timeout: 20_000 });
      return sent;
    };
    return { feed: writer.feed, audience, viewer, other, at, next };
  }

  it('is shown to the one who asks, until they return', async () => {
    const { audience, viewer, other, at, next } = await rewound();
    expect(await next(3)).toMatchObject([
      {
        type: 'snapshot',
        now: at,
        controllers: [{ key: sampleKey }],
        source: { recording: null, past: { speed: 0 } },
      },
      { type: 'detail', detail: { key: sampleKey } },
      { type: 'log', lines: [{ text: 'loading the inventory' }] },
    ]);
    expect(other.take()).toEqual([]);
    audience.handle(viewer, { type: 'playback', at: null });
    const [live] = await next(1);
    expect(live).toMatchObject({ type: 'snapshot', controllers: [] });
    expect(live).not.toHaveProperty('source.past');
  });

  it('gives way to the present when it gets there', async () => {
    const { audience, viewer, next } = await rewound();
    await next(3);
    audience.handle(viewer, { type: 'playback', at: Date.now() + 1000 });
    expect((await next(1))[0]).not.toHaveProperty('source.past');
  });

  it('follows a change of rights', async () => {
    const { feed, audience, viewer, at, next } = await rewound();
    await next(3);
    audience.move(viewer, restrictFeed(feed, { everywhere: 'pods', namespaces: new Map() }));
    const sent = await next(2);
    expect(sent[0]).toMatchObject({ now: at, rightsChanged: true, controllers: [{ key: sampleKey }] });
    expect(JSON.stringify(sent)).not.toContain('inventory');
  });
});
