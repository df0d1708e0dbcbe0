import { expect, it, onTestFinished, vi } from 'vitest';
import { startApi } from '../cluster/testing/servers';
import { checkClock } from './clock-check';
import { LiveFeed } from './live-feed';
import { watchCluster } from './watch-cluster';

function untilTestEnds(): AbortSignal {
  const scope = new AbortController();
  onTestFinished(() => scope.abort());
  return scope.signal;
}

async function apiOff(byMs: () => number) {
  const api = await startApi((_, response) =>
    response
      .writeHead(200, { date: new Date(Date.now() + byMs()).toUTCString() })
      .end('{"items":[],"metadata":{}}'),
  );
  return api.connect();
}

it.each([
  [-600_000, /ahead of the API server/],
  [600_000, /behind the API server/],
])('warns when the API server’s clock is %i ms from its own', async (byMs, words) => {
  const [feed, connection] = [new LiveFeed(), await apiOff(() => byMs)];
  const scope = { namespaces: [], all: false, onObservation: () => undefined, signal: untilTestEnds() };
  void watchCluster(feed, { connection, ...scope });
  const problems = () =>
    feed
      .current()
      .source.blindSpots.map(({ problem }) => problem)
      .join();
  await expect.poll(problems, { timeout: 20_000 }).toMatch(words);
});

it('withdraws the warning once the clocks agree', async () => {
  const offsets = [600_000, 0];
  const connection = await apiOff(() => offsets.shift() ?? 0);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const types: string[] = [];
  await new Promise<void>((done) => {
    const emit = ({ type }: { type: string }) => {
      if (types.push(type) === 2) done();
      else setImmediate(() => vi.advanceTimersByTime(60_000));
    };
    void checkClock(connection, emit, untilTestEnds());
  });
  expect(types).toEqual(['blind-spot', 'blind-spot-cleared']);
});
