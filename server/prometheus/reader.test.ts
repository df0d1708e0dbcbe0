import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { containerFact, podFact } from '../../lib/testing/facts';
import { lastingLoss } from '../examine/probes/poller';
import { temporaryFolder } from '../cluster/testing/servers';
import { PrometheusReader } from './reader';

const loss = lastingLoss('It needs a token.', null);
const patiently = { timeout: 20_000 };
afterEach(() => void vi.useRealTimers());

async function readerOf(scrape: { at: number; status: number }) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const metric = { __name__: 'workqueue_depth', namespace: 'db', pod: 'op', name: 'q' };
    const data = { result: [{ metric, values: [[scrape.at / 1000, '7']] }] };
    response
      .writeHead(scrape.status, { location: '/elsewhere' })
      .end(JSON.stringify({ status: 'success', data }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = new AbortController();
  onTestFinished(() => void (stop.abort(), server.close()));
  const tokenFile = join(temporaryFolder(), 'token');
  writeFileSync(tokenFile, 'its-own\n');
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/select/0/`);
  const seen: { type: string }[] = [];
  const context = { report: (each: never) => seen.push(each), snapshotLeftMs: () => 0 };
  const run = {
    controller: { key: 'k', workload: { fact: { settings: {} } } },
    pod: { fact: podFact('op', { namespace: 'db' }), labels: {} },
    container: containerFact({}),
    state: { kind: 'running', startedAt: 0 },
    attention: 'urgent',
    podSignal: stop.signal,
  } as never;
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  return {
    reader: new PrometheusReader(context as never, { url, tokenFile, ca: [] }, stop.signal),
    run,
    seen,
    requests,
  };
}

test('it stands in with its own token, until its reading is stale', async () => {
  const { reader, run, seen, requests } = await readerOf({ at: Date.now(), status: 200 });
  expect(reader.standIn(run, loss)).toBe(false);
  await expect
    .poll(() => seen, patiently)
    .toMatchObject([{ route: 'prometheus', reading: { queues: [{ depth: 7 }] } }]);
  expect(requests[0]).toMatchObject({
    url: expect.stringMatching(/^\/select\/0\/api\/v1\/query\?/),
    headers: { authorization: 'Bearer its-own' },
  });
  expect(reader.standIn(run, loss)).toBe(true);
  vi.setSystemTime(Date.now() + 200_000);
  await expect.poll(() => seen.at(-1), patiently).toMatchObject({ type: 'signal-lost', why: loss.why });
  expect(reader.standIn(run, loss)).toBe(false);
});

test("a reading older than whyz's own does not stand in", async () => {
  const { reader, run, seen, requests } = await readerOf({ at: Date.now() - 2000, status: 200 });
  reader.standIn(run, null);
  reader.standIn(run, loss);
  reader.fetchPast(run);
  await expect.poll(() => seen, patiently).toMatchObject([{ type: 'queue-history' }]);
  expect(requests).toHaveLength(2);
  expect(reader.standIn(run, loss)).toBe(false);
});

test('a redirect is not followed, and is a blind spot until it answers', async () => {
  const scrape = { at: Date.now(), status: 302 };
  const { reader, run, seen, requests } = await readerOf(scrape);
  reader.fetchPast(run);
  await expect
    .poll(() => seen, patiently)
    .toMatchObject([{ spot: { problem: expect.stringContaining('it answered 302') } }]);
  expect(requests).toHaveLength(1);
  scrape.status = 200;
  vi.setSystemTime(Date.now() + 20_000);
  await expect.poll(() => seen.at(-1)?.type, patiently).toBe('blind-spot-cleared');
});
