// Loaded here, because the code under test loads it on demand, within a request's timeout.
import '@kubernetes/client-node/dist/config.js';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { createClient } from './client';
import { networkError } from './failures';
import { closedPort, listen, NEVER_ABORTED, sendStatus, startApi } from './testing/servers';

const pods = { path: '/api/v1/pods', signal: NEVER_ABORTED };

describe('a request', () => {
  test('keeps the path prefix, asks for gzip and reuses its connection', async () => {
    const seen: IncomingMessage[] = [];
    const api = await startApi((request, response) => {
      seen.push(request);
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('{"ok":true}'));
    });
    const client = createClient(api.connect({ token: 't', as: 'ada' }, { server: `${api.url}/k8s/c-1/` }));
    await client.json(pods);
    expect(await client.json({ ...pods, query: { labelSelector: 'a=b', skip: undefined } })).toEqual({
      ok: true,
    });
    expect(seen[1]).toMatchObject({
      method: 'GET',
      url: '/k8s/c-1/api/v1/pods?labelSelector=a%3Db',
      headers: { authorization: 'Bearer t', 'accept-encoding': 'gzip', 'impersonate-user': 'ada' },
    });
    // The first found that this server lacks HTTP/2.
    expect(api.connections()).toBe(2);
  });

  test('is sent again when an idle connection turns out to be closed', async () => {
    let count = 0;
    const api = await startApi((request, response) =>
      ++count === 2 ? request.socket.destroy() : response.end('1'),
    );
    const client = createClient(api.connect());
    expect([await client.json(pods), await client.json(pods)]).toEqual([1, 1]);
  });

  test('goes through proxy-url', async () => {
    const api = await startApi((_, response) => response.end('{}'));
    const targets: unknown[] = [];
    const proxy = await listen(
      createServer().on('connect', (request, socket) => {
        targets.push(request.url);
        socket.write('HTTP/1.1 200 OK\r\n\r\n');
        socket.pipe(connect(api.port, '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);
      }),
    );
    const client = createClient(api.connect({}, { 'proxy-url': `http://127.0.0.1:${proxy.port}` }));
    await client.json(pods);
    await client.json(pods);
    expect(targets).toEqual([`127.0.0.1:${api.port}`]);
  });
});

describe('a failure', () => {
  test.each([
    [400, 'bad-request'],
    [403, 'forbidden'],
    [404, 'not-found'],
    [410, 'expired'],
    [503, 'server'],
  ])('with status %i is %s and quotes the Status', async (status, kind) => {
    const api = await startApi((_, response) => sendStatus(response, status, 'the reason.'));
    const message = `The API server at ${api.url} answered ${status}: the reason.`;
    await expect(createClient(api.connect()).stream(pods)).rejects.toMatchObject({ kind, status, message });
  });

  test('carries Retry-After, and reads only the start of an endless body', async () => {
    const api = await startApi((_, response) =>
      response.writeHead(429, { 'retry-after': '3' }).write('x'.repeat(99_999)),
    );
    await expect(createClient(api.connect()).json(pods)).rejects.toMatchObject({
      kind: 'throttled',
      retryAfterMs: 3000,
      message: expect.stringMatching(/: x{400}….$/),
    });
    await expect.poll(() => api.sockets.size).toBe(0);
  });

  test('is what a redirect gives', async () => {
    let count = 0;
    const api = await startApi((_, response) => response.writeHead(302, { location: `/${++count}` }).end());
    await expect(createClient(api.connect()).json(pods)).rejects.toThrow('does not follow');
    expect(count).toBe(1);
  });

  test('names a refusal, an untrusted certificate, a wrong name and an answer that is not JSON', async () => {
    const api = await startApi((_, response) => response.end('<html>'));
    const get = (cluster: object) => createClient(api.connect({}, cluster)).json(pods);
    const server = `https://127.0.0.1:${await closedPort()}`;
    await expect(get({ server })).rejects.toThrow(
      `Cannot reach the API server at ${server}: the connection was refused.`,
    );
    await expect(get({ 'certificate-authority-data': null })).rejects.toThrow(
      'not signed by a trusted authority',
    );
    await expect(get({ 'tls-server-name': 'other.test' })).rejects.toThrow('certificate is for another name');
    await expect(get({})).rejects.toThrow('sent no JSON');
  });

  test('names DNS', () => {
    const error = Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' });
    expect(networkError('https://api.test', error).message).toContain('DNS does not resolve');
  });

  test.each([false, true])('is a timeout when the server stalls (after its headers: %s)', async (headers) => {
    const api = await startApi((_, response) => headers && response.write('{'));
    const answer = createClient(api.connect()).json({ ...pods, timeoutMs: 200 });
    await expect(answer).rejects.toMatchObject({ kind: 'timeout' });
    await expect.poll(() => api.sockets.size).toBe(0);
  });
});

describe('a stream', () => {
  async function open(signal = NEVER_ABORTED) {
    const api = await startApi((_, response) => response.write('first\n'));
    const stream = await createClient(api.connect()).stream({ ...pods, signal });
    await once(stream, 'readable');
    return { api, stream };
  }

  test('fails with an ApiError when its connection is cut', async () => {
    const { api, stream } = await open();
    for (const socket of api.sockets) socket.destroy();
    await expect(text(stream)).rejects.toMatchObject({ name: 'ApiError', kind: 'network' });
  });

  test('closes its connection when destroyed', async () => {
    const { api, stream } = await open();
    stream.destroy();
    await expect.poll(() => api.sockets.size).toBe(0);
  });

  test('closes its connection on abort', async () => {
    const controller = new AbortController();
    const { api, stream } = await open(controller.signal);
    controller.abort();
    await expect(text(stream)).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(() => api.sockets.size).toBe(0);
  });
});
