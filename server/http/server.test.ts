import { createHash } from 'node:crypto';
import { on, once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { WebSocket } from 'ws';
import { entryOf, sourceOf } from '../../lib/testing/views';
import { ScriptedFeed } from '../testing/scripted-feed';
import { Assets } from './assets';
import { startServer } from './server';

const folder = mkdtempSync(join(tmpdir(), 'whyz-assets-'));
mkdirSync(join(folder, 'ui/controller'), { recursive: true });
writeFileSync(join(folder, 'ui/index.html'), '<script>load("/__whyz_base__/a.js")</script>');
writeFileSync(join(folder, 'ui/controller/index.html'), 'controller page');
writeFileSync(join(folder, 'ui/404.html'), 'missing page');
writeFileSync(join(folder, 'outside.txt'), 'not an asset');

const feed = new ScriptedFeed();
const entry = entryOf('a', { verdict: 'failing' });
feed.entries = [entry];
const onError = vi.fn();
const assets = new Assets(join(folder, 'ui'), '');
const server = await startServer({ feed, assets, host: '127.0.0.1', port: 0, onError });

beforeEach(() => void (feed.source = sourceOf()));
afterAll(async () => {
  await server.close();
  rmSync(folder, { recursive: true });
});

async function get(path: string, options: RequestOptions = {}) {
  const [response] = (await once(request(server.url, { path, ...options }).end(), 'response')) as [
    IncomingMessage,
  ];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}
const connect = (headers = {}, path = '/api/stream') => new WebSocket(server.url + path, { headers });

describe('the routes', () => {
  it('give every controller, or one', async () => {
    const all = JSON.parse((await get('/api/controllers')).body);
    expect(all).toEqual({ schemaVersion: 1, now: 1000, source: feed.source, controllers: [entry] });
    expect(JSON.parse((await get(`/api/controllers/${entry.key}`)).body)).toMatchObject({
      ...entry,
      attempts: [],
    });
    expect((await get('/api/controllers/db/Deployment/absent')).status).toBe(404);
  });

  it('are healthy at once, and ready only after the initial list', async () => {
    expect((await get('/readyz')).status).toBe(200);
    feed.source = sourceOf({ surveyed: false, error: 'connection refused' });
    expect(await get('/readyz')).toMatchObject({
      status: 503,
      body: expect.stringContaining('connection refused'),
    });
    expect((await get('/healthz')).status).toBe(200);
  });

  it('are not ready when the initial list ended only because workloads are refused', async () => {
    const spot = {
      id: 'a',
      namespace: 'db',
      resource: 'deployments',
      problem: 'db',
      hides: '',
      remedy: null,
    };
    feed.source = sourceOf({ workloadsSeen: 0, blindSpots: [spot] });
    expect(await get('/readyz')).toMatchObject({ status: 503, body: expect.not.stringContaining('db') });
    feed.source = sourceOf({ workloadsSeen: 1, blindSpots: [spot] });
    expect((await get('/readyz')).status).toBe(200);
  });

  it('count controllers by verdict', async () => {
    const { body } = await get('/metrics');
    expect(body).toContain('whyz_controllers{verdict="failing"} 1\n');
    expect(body).toContain('whyz_controllers{verdict="healthy"} 0\n');
    expect(body).toContain('whyz_cluster_connected 1\n');
  });

  it('serve a page with its base path filled in, and allow its own scripts', async () => {
    const { body, headers } = await get('/?filter=db');
    expect(body).toBe('<script>load("/a.js")</script>');
    expect(headers['content-security-policy']).toContain(
      createHash('sha256').update('load("/a.js")').digest('base64'),
    );
    expect(headers['x-content-type-options']).toBe('nosniff');
  });

  it.each([
    ['/controller/', 200, 'controller page'],
    ['/controller', 200, 'controller page'],
    ['/absent', 404, 'missing page'],
    ['/../outside.txt', 404, 'missing page'],
    ['/%E0%A4', 400, 'percent-encoding'],
    ['/api/stream', 426, 'WebSocket'],
  ])('answer %s with %i', async (path, status, body) => {
    expect(await get(path)).toMatchObject({ status, body: expect.stringContaining(body) });
  });

  it('only read', async () => {
    expect((await get('/api/controllers', { method: 'POST' })).status).toBe(405);
  });

  it('survive a fault of their own', async () => {
    vi.spyOn(feed, 'current').mockImplementationOnce(() => {
      throw new Error('broken');
    });
    expect((await get('/api/controllers')).status).toBe(500);
    expect(onError).toHaveBeenCalledOnce();
  });
});

describe('the guards', () => {
  it.each([
    { host: 'other.example' },
    { host: 'localhost.other.example' },
    { host: '127.0.0.1.other.example' },
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
  ])('refuse %o on HTTP and on the stream', async (headers) => {
    expect((await get('/api/controllers', { headers })).status).toBe(403);
    await expect(once(connect(headers), 'open')).rejects.toThrow('403');
  });

  it.each(['localhost:8080', '127.0.0.1', '[::1]:7333'])('admit a page of %s', async (host) => {
    expect((await get('/api/controllers', { headers: { host, origin: `http://${host}` } })).status).toBe(200);
  });
});

describe('the socket', () => {
  it('sends a snapshot, then the detail that is asked for', async () => {
    const socket = connect({ origin: server.url });
    const messages = on(socket, 'message');
    const next = async (): Promise<{ type: string }> => {
      const message = JSON.parse(String((await messages.next()).value[0]));
      return message.type === 'heartbeat' ? next() : message;
    };
    expect(await next()).toMatchObject({ type: 'snapshot', controllers: [entry] });
    socket.send(JSON.stringify({ type: 'open', key: entry.key, attempt: null }));
    expect(await next()).toMatchObject({ type: 'detail', key: entry.key });
    expect((await get('/metrics')).body).toContain('whyz_stream_viewers 1\n');
    socket.close();
    await expect.poll(() => feed.held, { timeout: 20_000 }).toEqual([]);
  });

  it.each([
    ['garbage', 'hello', 1008],
    ['a wrong shape', '{"type":"open","key":7}', 1008],
    ['too much', ' '.repeat(5000), 1009],
  ])('closes on %s', async (_name, message, code) => {
    const socket = connect();
    await once(socket, 'open');
    socket.send(message);
    expect((await once(socket, 'close'))[0]).toBe(code);
  });

  it('exists at one path only', async () => {
    await expect(once(connect({}, '/api/other'), 'open')).rejects.toThrow('404');
  });
});
