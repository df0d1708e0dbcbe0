import { createServer, type RequestListener } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer as createTcpServer, type Socket } from 'node:net';
import { describe, expect, test } from 'vitest';
import type { PodRequest } from '../cluster/contracts';
import { selfSigned } from '../cluster/testing/certificate';
import { closedPort, listen, sendStatus, statusBody } from '../cluster/testing/servers';
import { createReacher } from './reacher';
import { podRequest, startFakeCluster } from './testing/fake-cluster';

const echo: RequestListener = (request, response) =>
  response.end(JSON.stringify([request.url, request.headers]));

function flood(socket: Socket) {
  const pour = () => socket.write('x'.repeat(65_536), (error) => error || setImmediate(pour));
  socket.write('HTTP/1.1 200 OK\r\n\r\n', pour);
}

describe.each(['pod-ip', 'proxy', 'port-forward'] as const)('by %s', (route) => {
  async function get(port: number, changes: Partial<PodRequest> = {}) {
    const cluster = await startFakeCluster();
    return createReacher(cluster.connect(), { routes: [route] }).get(podRequest(port, changes));
  }

  test.each(['http', 'https'] as const)('a pod is read over %s and sees no credential', async (scheme) => {
    const { port } = await listen(
      scheme === 'http' ? createServer(echo) : createHttpsServer(selfSigned('pod'), echo),
    );
    const answer = await get(port, { endpoint: { scheme, port, path: '/readyz/a b?verbose' } });
    expect(answer).toMatchObject({
      status: 200,
      route,
      body: expect.stringContaining('"/readyz/a%20b?verbose"'),
    });
    expect(answer.body).not.toMatch(/authorization|secret/i);
  });

  test('a long answer arrives whole', async () => {
    const body = 'é'.repeat(400_000);
    const { port } = await listen(createServer((_, response) => response.end(body)));
    expect((await get(port)).body === body).toBe(true);
  });

  test.each([
    [302, ''],
    [401, statusBody(401, 'Unauthorized')],
    [403, statusBody(403, 'forbidden: User "system:anonymous" cannot get path "/metrics"')],
    [403, statusBody(403, 'cannot get resource "pods/proxy"', { kind: 'pods' })],
    [404, '404 page not found'],
    [500, '[-]informer-sync failed'],
    [503, 'not ready'],
  ])("the pod's own %i is its answer (%#)", async (status, body) => {
    const pod = await listen(
      createServer((_, response) => response.writeHead(status, { location: '/' }).end(body)),
    );
    expect(await get(pod.port)).toEqual({ status, body, route });
  });

  test.each<[string, string, (socket: Socket) => void]>([
    ['garbage', 'garbage', (socket) => socket.write('SSH-2.0\r\n\r\n')],
    ['by hanging up', 'garbage', (socket) => socket.end()],
    ['half a body', 'garbage', (socket) => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nok')],
    ['endlessly', 'too-large', flood],
    ['slowly', 'timeout', (socket) => socket.write('HTTP/1.1 200 OK\r\n\r\no')],
    ['never', 'timeout', () => {}],
  ])('a pod that answers %s is %s, and no socket stays open', async (_, kind, behave) => {
    const pod = await listen(createTcpServer((socket) => socket.once('data', () => behave(socket))));
    const changes = kind === 'timeout' ? { timeoutMs: 400 } : {};
    await expect(get(pod.port, changes)).rejects.toMatchObject({ name: 'PodUnreachable', kind });
    await expect.poll(() => pod.sockets.size, { timeout: 10_000 }).toBe(0);
  });

  test('a plain port asked for TLS is garbage', async () => {
    const { port } = await listen(createServer(echo));
    await expect(get(port, { endpoint: { scheme: 'https', port, path: '/' } })).rejects.toMatchObject({
      kind: 'garbage',
    });
  });

  test.each(['http', 'https'] as const)('a closed %s port is refused', async (scheme) => {
    const port = await closedPort();
    await expect(get(port, { endpoint: { scheme, port, path: '/' } })).rejects.toMatchObject({
      kind: 'refused',
      message: `Port ${port} refused the connection.`,
    });
  });

  test('an abort ends the request and its socket', async () => {
    const controller = new AbortController();
    const pod = await listen(createServer(() => controller.abort()));
    await expect(get(pod.port, { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
    await expect.poll(() => pod.sockets.size, { timeout: 10_000 }).toBe(0);
  });
});

describe("the API server's own error is not taken for the pod's", () => {
  test.each([
    [400, 'address not allowed', 'no address that the API server may dial'],
    [404, 'pods "web" not found', 'the pod is gone'],
    [500, 'etcdserver: request timed out', 'etcdserver'],
    [503, 'error trying to reach service: dial tcp: i/o timeout', 'i/o timeout'],
  ])('%i %s', async (code, message, reason) => {
    const cluster = await startFakeCluster();
    cluster.proxyFault = (response) => sendStatus(response, code, message, { kind: 'pods' });
    const answer = createReacher(cluster.connect(), { routes: ['proxy'] }).get(
      podRequest(await closedPort()),
    );
    await expect(answer).rejects.toMatchObject({
      kind: 'no-route',
      message: expect.stringContaining(reason),
    });
  });

  test('401', async () => {
    const reacher = createReacher((await startFakeCluster()).connect({ token: 'revoked' }), {
      routes: ['proxy'],
    });
    await expect(reacher.get(podRequest(await closedPort()))).rejects.toThrow('rejected the credentials');
  });
});
