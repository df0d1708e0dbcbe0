import { once } from 'node:events';
import {
  constants,
  createSecureServer,
  type Http2ServerRequest,
  type Http2ServerResponse,
  type Settings,
} from 'node:http2';
import { connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from './client';
import { createConnection } from './connection';
import { PING_MS } from './http2-session';
import { API_CERTIFICATE, listen, NEVER_ABORTED as signal } from './testing/servers';

type Handler = (request: Http2ServerRequest, response: Http2ServerResponse) => void;

/** The server is behind a relay that can go dead, as a path does when a laptop changes networks. */
async function setUp(handler: Handler, settings: Settings = {}, env: Record<string, string> = {}) {
  const server = createSecureServer({ ...API_CERTIFICATE, allowHTTP1: true, settings }, handler);
  const { port } = await listen(server);
  const cuts: (() => void)[] = [];
  const relay = await listen(
    createServer((near) => {
      const far = connect(port, '127.0.0.1').on('error', () => undefined);
      near.pipe(far).pipe(near);
      cuts.push(() => void [near.unpipe(), far.unpipe()]);
    }),
  );
  const cluster = {
    server: `https://127.0.0.1:${relay.port}/prefix`,
    'certificate-authority-data': Buffer.from(API_CERTIFICATE.cert).toString('base64'),
    'tls-server-name': 'api.test',
  };
  const user = { token: 'secret', as: 'zoë', 'as-groups': ['a', 'b'] };
  const client = createClient(
    createConnection({ name: 'test', inCluster: false, cluster, user, env: env as NodeJS.ProcessEnv }),
  );
  const get = (path = '/') => client.json<Record<string, unknown>>({ path, signal });
  return { client, get, relay, goDead: () => cuts.splice(0).forEach((cut) => cut()) };
}

const echo: Handler = ({ url, httpVersion, rawHeaders }, response) => {
  if (url.endsWith('/watch')) response.write('{}\n');
  else
    response.end(
      JSON.stringify({ url, httpVersion, headers: Buffer.from(rawHeaders.join(' '), 'latin1').toString() }),
    );
};

it('many requests share one connection, and carry the identity', async () => {
  const { get, relay } = await setUp(echo);
  const answers = await Promise.all(Array.from({ length: 50 }, () => get('/api')));
  expect([answers[49]?.url, answers[49]?.httpVersion, relay.connections()]).toEqual([
    '/prefix/api',
    '2.0',
    1,
  ]);
  expect(answers[0]?.headers).toContain(
    'Bearer secret impersonate-user zoë impersonate-group a impersonate-group b',
  );
});

it('DISABLE_HTTP2 switches it off', async () => {
  expect((await (await setUp(echo, {}, { DISABLE_HTTP2: 'true' })).get()).httpVersion).toBe('1.1');
});

it('watches that fill a connection do not hold up a request', async () => {
  const { client, get, relay } = await setUp(echo, { maxConcurrentStreams: 3 });
  await get();
  const watches = await Promise.all([1, 2, 3].map(() => client.stream({ path: '/watch', signal })));
  expect([(await get()).httpVersion, relay.connections()]).toEqual(['2.0', 2]);
  for (const watch of watches) watch.destroy();
});

it('a dead connection is noticed, though its watch is quiet, and a live one is kept', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { client, get, relay, goDead } = await setUp(echo);
  const watch = await client.stream({ path: '/watch', signal });
  const ending = text(watch).catch((error: unknown) => error);
  for (let ping = 0; ping < 6; ping++) {
    vi.advanceTimersByTime(PING_MS);
    await get();
  }
  expect([watch.destroyed, relay.connections()]).toEqual([false, 1]);
  goDead();
  vi.advanceTimersByTime(3 * PING_MS);
  expect(await ending).toMatchObject({ kind: 'timeout' });
  expect([(await get()).httpVersion, relay.connections()]).toEqual(['2.0', 2]);
});

it('a server that says it is going away, and then vanishes, is noticed', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { client, goDead } = await setUp(({ stream }, response) => {
    stream.session?.goaway(0, stream.id);
    response.write('{}\n');
  });
  const watch = await client.stream({ path: '/watch', signal });
  await once(watch, 'readable');
  goDead();
  vi.advanceTimersByTime(3 * PING_MS);
  await expect(text(watch)).rejects.toMatchObject({ kind: 'timeout' });
});

it('a connection in doubt takes no more requests, and its watch goes on', async () => {
  const { client, get, relay } = await setUp(echo);
  const watch = await client.stream({ path: '/watch', signal });
  client.dropIdleConnections?.();
  await get();
  expect([watch.destroyed, relay.connections()]).toEqual([false, 2]);
  watch.destroy();
  await expect.poll(() => relay.sockets.size).toBe(1);
});

it.each([
  ['is reset', ({ stream }: Http2ServerRequest) => stream.destroy(new Error('broken'))],
  ['loses its connection', ({ stream }: Http2ServerRequest) => stream.session?.destroy()],
])('an answer that %s does not pass for a whole one', async (_, breakOff) => {
  let request: Http2ServerRequest | undefined;
  const { client } = await setUp((incoming, response) => {
    request = incoming;
    response.on('error', () => undefined).write('first line\n');
  });
  const body = await client.stream({ path: '/log', signal });
  await once(body, 'readable');
  breakOff(request!);
  await expect(text(body)).rejects.toMatchObject({ kind: 'network' });
});

it('a request that the server refuses, or meets as it goes away, is sent again', async () => {
  let requests = 0;
  const { get, relay } = await setUp((request, response) => {
    requests++;
    if (requests === 1) request.stream.on('error', () => undefined).close(constants.NGHTTP2_REFUSED_STREAM);
    else if (requests === 3) request.stream.session?.destroy();
    else echo(request, response);
  });
  await get();
  await get();
  expect([requests, relay.connections()]).toEqual([4, 2]);
});

it('an abort resets its stream alone', async () => {
  const closed = vi.fn();
  const { client, get, relay } = await setUp((request, response) =>
    echo(request.on('close', closed), response),
  );
  const stop = new AbortController();
  const watch = await client.stream({ path: '/watch', signal: stop.signal });
  stop.abort(new Error('enough'));
  await expect(text(watch)).rejects.toThrow('enough');
  await expect.poll(() => closed).toHaveBeenCalledOnce();
  expect([(await get()).httpVersion, relay.connections()]).toEqual(['2.0', 1]);
});
