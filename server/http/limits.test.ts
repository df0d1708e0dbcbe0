import { once } from 'node:events';
import { connect } from 'node:net';
import { afterEach, expect, it, vi } from 'vitest';
import { closeCodes } from '../../lib/stream/messages';
import { FAILED_SIGN_INS } from '../auth/limits';
import { clientMessageRate } from '../stream/client-message';
import { startGated } from '../testing/gated-server';
import { bearer, call, listenTo } from '../testing/http-client';
import * as exporting from './past';
import { EXPORTS, MAX_HEADER_BYTES, MAX_URL_BYTES, REQUESTS, SOCKETS } from './limits';
import { textReply } from './reply';
import { Slots } from './slots';

const [ann, bob] = [{ headers: bearer('good-ann') }, { headers: bearer('good-bob') }];
const statusOf = async (...args: Parameters<typeof call>) => (await call(...args)).status;
const times = <Result>(count: number, make: (index: number) => Result) =>
  Array.from({ length: count }, (_, index) => make(index));
/** So that no allowance grows back, however slow the machine. */
const stopTime = (at = performance.now()) => vi.spyOn(performance, 'now').mockReturnValue(at);

afterEach(() => void vi.restoreAllMocks());

it.each([
  ['large headers', `GET / HTTP/1.1\r\nHost: localhost\r\nX: ${'x'.repeat(MAX_HEADER_BYTES)}\r\n\r\n`, 431],
  ['a long URL', `GET /${'x'.repeat(MAX_URL_BYTES)} HTTP/1.1\r\nHost: localhost\r\n\r\n`, 414],
  [
    'a body, before it is sent',
    'POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9999999\r\n\r\n',
    413,
  ],
  [
    'a body of no stated size',
    'GET / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n',
    413,
  ],
  ['what is not HTTP', 'hello\r\n\r\n', 400],
  [
    'half a handshake',
    'GET /api/stream HTTP/1.1\r\nHost: localhost\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n',
    400,
  ],
  ['headers that never end', 'GET / HTTP/1.1\r\nHost: localhost\r\n', 408],
])('refuses %s, and goes on', async (_name, bytes, status) => {
  const { url } = await startGated('none');
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write(bytes);
  expect(String(await once(socket, 'data'))).toMatch(`HTTP/1.1 ${status} `);
  socket.destroy();
  expect(await statusOf(`${url}/api/controllers`)).toBe(200);
});

it('stops reviewing bad tokens, and keeps serving viewers and probes at the same address', async () => {
  const { url, reviews } = await startGated('kubernetes');
  const list = `${url}/api/controllers`;
  const [cookie] = (await call(`${url}/api/session`, { method: 'POST', ...bob })).headers['set-cookie']!;
  await call(list, ann);
  // By now their own reviews have lapsed too.
  stopTime(performance.now() + 60_000);

  const statuses = [];
  for (let index = 0; index <= REQUESTS.burst; index++)
    statuses.push(await statusOf(list, { headers: bearer(`bad-${index}`) }));
  expect(statuses.lastIndexOf(401)).toBe(FAILED_SIGN_INS.burst - 1);
  expect(reviews.tokens.filter((token) => token.startsWith('bad'))).toHaveLength(FAILED_SIGN_INS.burst);
  expect(await call(`${url}/`)).toMatchObject({ status: 429, headers: { 'retry-after': '1' } });

  expect(await statusOf(list, ann)).toBe(200);
  expect(await statusOf(list, { headers: { cookie } })).toBe(200);
  expect(await statusOf(`${url}/healthz`)).toBe(200);
  expect(await statusOf(`${url}/readyz`)).toBe(200);
});

it('tells clients apart by X-Forwarded-For, but only from a trusted proxy', async () => {
  const { url } = await startGated('kubernetes');
  stopTime();
  const attempt = (localAddress: string, client: string, token: string) =>
    statusOf(`${url}/api/controllers`, {
      localAddress,
      headers: { ...bearer(token), 'x-forwarded-for': `192.0.2.9, ${client}` },
    });
  for (const peer of ['127.0.0.1', '127.0.0.2'])
    await Promise.all(
      times(FAILED_SIGN_INS.burst, (index) => attempt(peer, '192.0.2.1', `bad-${peer}-${index}`)),
    );
  expect(await attempt('127.0.0.1', '192.0.2.2', 'good-ann')).toBe(429);
  expect(await attempt('127.0.0.2', '192.0.2.1', 'good-ann')).toBe(429);
  expect(await attempt('127.0.0.2', '192.0.2.2', 'good-ann')).toBe(200);
});

it("counts a user's requests against them alone, and forgives them in time", async () => {
  const { url } = await startGated('kubernetes');
  const list = `${url}/api/controllers`;
  await call(list, ann);
  stopTime();
  for (let count = 0; count < REQUESTS.burst; count++) expect(await statusOf(list, ann)).toBe(200);
  expect([await statusOf(list, ann), await statusOf(list, bob)]).toEqual([429, 200]);
  stopTime(performance.now() + 1000);
  expect(await statusOf(list, ann)).toBe(200);
});

it("limits a user's sockets, and frees one that closes", async () => {
  const { url } = await startGated('kubernetes');
  const [first] = await Promise.all(times(SOCKETS.perUser, () => listenTo(url, ann)));
  await expect(listenTo(url, ann)).rejects.toThrow('429');
  await listenTo(url, bob);
  first?.socket.close();
  await vi.waitFor(() => listenTo(url, ann), 20_000);
});

it('limits only the total where there is no user', () => {
  const slots = new Slots('things', { perUser: 1, inAll: 3 });
  times(3, () => slots.take(null));
  expect(() => slots.take(null)).toThrow('Too many things');
});

it.each(['send', 'ping'] as const)('closes a socket that will %s too much', async (method) => {
  const { url } = await startGated('none');
  stopTime();
  const { socket, closed } = await listenTo(url);
  times(clientMessageRate.burst + 1, () => socket[method]('{"type":"close"}'));
  expect(await closed).toBe(closeCodes.badMessage);
});

it('limits the exports under way', async () => {
  const { url } = await startGated('kubernetes');
  let finish = () => {};
  const packed = new Promise<void>((resolve) => (finish = resolve));
  const packing = vi
    .spyOn(exporting, 'exportReply')
    .mockImplementation(() => packed.then(() => textReply(200, '')));
  const running = times(EXPORTS.perUser, () => statusOf(`${url}/api/export`, ann));
  await vi.waitFor(() => expect(packing).toHaveBeenCalledTimes(EXPORTS.perUser), 20_000);
  expect(await statusOf(`${url}/api/export`, ann)).toBe(429);
  finish();
  expect(await Promise.all(running)).toEqual([200, 200]);
  await expect.poll(() => statusOf(`${url}/api/export`, ann), { timeout: 20_000 }).toBe(200);
});
