import { rmSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { closeCodes } from '../../lib/stream/messages';
import { sourceOf } from '../../lib/testing/views';
import { PROXIED_SOCKET_MS, SESSIONS, TRUST_MS } from '../auth/limits';
import { TrustedProxies } from '../auth/trusted-proxies';
import { temporaryFolder } from '../cluster/testing/servers';
import { startGated } from '../testing/gated-server';
import { bearer, call, listenTo } from '../testing/http-client';
import { guard } from './guards';

const ann = { headers: bearer('good-ann') };
const statusOf = async (...args: Parameters<typeof call>) => (await call(...args)).status;

function skip(ms: number) {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
}

async function signIn(url: string, headers = {}) {
  const answer = await call(`${url}/api/session`, {
    method: 'POST',
    headers: { ...ann.headers, ...headers },
  });
  const [setCookie = ''] = answer.headers['set-cookie'] ?? [];
  return { setCookie, headers: { cookie: `other=1; ${setCookie.split(';')[0]}` } };
}

afterEach(() => void vi.restoreAllMocks());

describe('a session', () => {
  it('stands for the token until sign-out', async () => {
    const { url } = await startGated('kubernetes', { basePath: '/a/b' });
    const { setCookie, headers } = await signIn(url);
    expect(setCookie).toMatch(
      /^whyz_session_\w{16}=[\w.-]+; Path=\/a\/b; Max-Age=43200; HttpOnly; SameSite=Strict$/,
    );
    expect((await call(`${url}/api/session`, { headers })).body).toBe('{"auth":"kubernetes","user":"ann"}');
    await call(`${url}/api/session`, { method: 'DELETE', headers });
    expect((await call(`${url}/api/session`, { headers })).body).toBe('{"auth":"kubernetes","user":null}');
    expect(await statusOf(`${url}/api/controllers`, { headers })).toBe(401);
  });

  it('is Secure behind https, and cannot be started by another site', async () => {
    const { url } = await startGated('kubernetes');
    expect((await signIn(url, { 'x-forwarded-proto': 'https' })).setCookie).toMatch(/; Secure$/);
    expect((await signIn(url, { origin: 'https://other.example' })).setCookie).toBe('');
  });

  it('ends when its user has too many, or it is too old', async () => {
    const { url } = await startGated('kubernetes');
    const sessions = [];
    for (let count = 0; count <= SESSIONS.perUser; count++) sessions.push(await signIn(url));
    expect(await statusOf(`${url}/api/controllers`, sessions[0])).toBe(401);
    expect(await statusOf(`${url}/api/controllers`, sessions[1])).toBe(200);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + SESSIONS.lifeMs);
    expect(await statusOf(`${url}/api/controllers`, sessions[1])).toBe(401);
  });
});

describe('reviews', () => {
  it('are shared between requests', async () => {
    const { url, reviews } = await startGated('kubernetes');
    await Promise.all([1, 2, 3].map(() => call(`${url}/api/controllers`, ann)));
    expect([reviews.tokens.length, reviews.identities.length]).toEqual([1, 2]);
  });

  it('of rights are not shared between users', async () => {
    const { url, reviews } = await startGated('kubernetes');
    vi.spyOn(reviews, 'may').mockImplementation(async ({ user }) => user === 'ann');
    const route = `${url}/api/controllers/db/Deployment/a`;
    expect(await statusOf(route, ann)).toBe(200);
    expect(await statusOf(route, { headers: bearer('good-bob') })).toBe(403);
  });

  it('cannot let in a token that says it has expired', async () => {
    const { url } = await startGated('kubernetes');
    const endingIn = (seconds: number) => {
      const claims = Buffer.from(JSON.stringify({ exp: Date.now() / 1000 + seconds })).toString('base64url');
      return { headers: bearer(`good-ann~.${claims}.signature`) };
    };
    expect(await statusOf(`${url}/api/controllers`, endingIn(3600))).toBe(200);
    expect(await statusOf(`${url}/api/controllers`, endingIn(-1))).toBe(401);
  });

  it('give 503 and close sockets while they fail, and no longer', async () => {
    const { url, reviews } = await startGated('kubernetes');
    const { closed } = await listenTo(url, ann);
    reviews.isDown = true;
    skip(TRUST_MS.right);
    for (const path of ['/api/controllers', '/api/export', '/api/session', '/metrics'])
      expect(await statusOf(url + path, ann)).toBe(503);
    expect(await closed).toBe(closeCodes.tryLater);
    reviews.isDown = false;
    expect(await statusOf(`${url}/api/controllers`, ann)).toBe(200);
  });
});

describe('the token that pods are shown', () => {
  const as = (token: string) => ({ headers: bearer(token) });

  async function startShowing(mode: 'kubernetes' | 'proxy', token: string) {
    const metricsTokenFile = join(temporaryFolder(), 'token');
    writeFileSync(metricsTokenFile, `${token}\n`);
    return { ...(await startGated(mode, { metricsTokenFile })), file: metricsTokenFile };
  }

  it.each(['kubernetes', 'proxy'] as const)(
    'opens nothing with --auth %s, nor do others of its account',
    async (mode) => {
      const { url } = await startShowing(mode, 'good-reader');
      const routes = ['controllers', 'controllers/a/Pod/b', 'export', 'session', 'stream'];
      for (const shown of [as('good-reader'), as('good-reader~earlier')]) {
        for (const path of ['/metrics', ...routes.map((route) => `/api/${route}`)])
          expect(await statusOf(url + path, shown)).toBe(401);
        await expect(listenTo(url, shown)).rejects.toThrow('401');
        expect((await signIn(url, shown.headers)).setCookie).toBe('');
      }
      expect((await call(`${url}/metrics`, as('good-reader'))).body).toContain('to pods');
      expect(await statusOf(`${url}/metrics`, ann)).toBe(200);
    },
  );

  it('is refused as soon as it is in the file, and after it has left', async () => {
    const { url, file } = await startShowing('kubernetes', 'good-reader');
    const { headers } = await signIn(url);
    writeFileSync(file, 'good-ann');
    expect(await statusOf(`${url}/metrics`, { headers })).toBe(401);
    rmSync(file);
    skip(TRUST_MS.token);
    const statuses = ['good-reader', 'good-ann', 'good-bob'].map((it) => statusOf(`${url}/metrics`, as(it)));
    expect(await Promise.all(statuses)).toEqual([401, 401, 200]);
  });

  it('keeps nobody out when it is no good itself', async () => {
    const { url } = await startShowing('kubernetes', 'expired');
    expect(await statusOf(`${url}/metrics`, ann)).toBe(200);
  });
});

describe('a proxy', () => {
  const proxied = (headers: Record<string, string | string[]>) => ({ localAddress: '127.0.0.2', headers });

  it('is believed only from a trusted address', async () => {
    const { url } = await startGated('proxy');
    const headers = { 'x-user': 'ann', 'x-forwarded-for': '127.0.0.2' };
    expect(await statusOf(`${url}/api/controllers`, proxied(headers))).toBe(200);
    expect(await statusOf(`${url}/api/controllers`, { headers })).toBe(401);
  });

  it('names a user and groups, but none that Kubernetes keeps for itself', async () => {
    const { url, reviews } = await startGated('proxy');
    const headers = {
      'x-user': Buffer.from('zoë').toString('latin1'),
      'x-groups': ['a, system:masters', 'b'],
    };
    expect(await statusOf(`${url}/api/controllers`, proxied(headers))).toBe(200);
    expect(reviews.identities[0]).toEqual({ user: 'zoë', groups: ['a', 'b', 'system:authenticated'] });
    for (const user of ['', 'system:admin', ['ann', 'bob']])
      expect(await statusOf(`${url}/api/controllers`, proxied({ 'x-user': user }))).toBe(401);
  });

  it('names nobody in the mode for tokens', async () => {
    const { url } = await startGated('kubernetes');
    expect(await statusOf(`${url}/api/controllers`, proxied({ 'x-user': 'ann' }))).toBe(401);
  });

  it('gets each socket back after a while', async () => {
    const { url } = await startGated('proxy');
    const { closed } = await listenTo(url, proxied({ 'x-user': 'ann' }));
    skip(PROXIED_SOCKET_MS);
    expect(await closed).toBe(closeCodes.renew);
  });

  it.each([
    ['10.0.4.9', true],
    ['::ffff:10.0.4.9', true],
    ['10.0.5.9', false],
    ['fd00::7', true],
    [undefined, false],
  ])('at %s is trusted: %s', (remoteAddress, trusted) => {
    const request = { socket: { remoteAddress } } as IncomingMessage;
    expect(new TrustedProxies(['10.0.4.0/24', 'fd00::/64']).sent(request)).toBe(trusted);
  });
});

describe('under a base path', () => {
  it('only the probes and metrics also answer at the root', async () => {
    const { url } = await startGated('kubernetes', { basePath: '/whyz' });
    const { origin } = new URL(url);
    for (const base of [url, origin]) {
      for (const path of ['/healthz', '/readyz']) expect(await statusOf(base + path)).toBe(200);
      expect([await statusOf(`${base}/metrics`), await statusOf(`${base}/metrics`, ann)]).toEqual([401, 200]);
    }
    for (const base of [origin, `${url}z`]) expect(await statusOf(`${base}/api/controllers`, ann)).toBe(404);
    await expect(listenTo(origin, ann)).rejects.toThrow('404');
    expect(await call(origin)).toMatchObject({ status: 302, headers: { location: '/whyz/' } });
  });
});

it('/readyz names nothing where there is sign-in', async () => {
  const { url, feed } = await startGated('kubernetes');
  feed.source = sourceOf({ surveyed: false, error: 'api.prod-eu.example refused' });
  expect(await call(`${url}/readyz`)).toMatchObject({ status: 503, body: 'cannot reach the cluster\n' });
});

it.each([
  [[], { host: 'any.example' }, true],
  [[], { host: 'a.example', origin: 'https://a.example' }, true],
  [[], { host: 'a.example:443', origin: 'https://a.example' }, true],
  [[], { host: 'a.example', origin: 'https://b.example' }, false],
  [[], { host: 'a.example', origin: 'https://a.example:8443' }, false],
  [[], { host: 'a.example', origin: 'http://a.example', 'x-forwarded-proto': 'https' }, false],
  [[], { host: 'a.example', origin: 'https://b.example', 'x-forwarded-host': 'b.example' }, false],
  [['a.example'], { host: 'b.example' }, false],
  [['a.example'], { host: 'A.example:8443' }, true],
  [['a.example'], { host: '[fd00::7]:7333' }, true],
  [['a.example'], { host: '10.0.4.9:7333', origin: 'https://a.example' }, true],
])('off loopback, with the hosts %j, %j is admitted: %s', (allowedHosts, headers, admitted) => {
  const request = { url: '/', headers, socket: { remoteAddress: '10.0.4.1' } } as unknown as IncomingMessage;
  const check = () => guard(request, { onLoopback: false, allowedHosts, proxies: new TrustedProxies([]) });
  if (admitted) expect(check).not.toThrow();
  else expect(check).toThrow('whyz answers only');
});
