import { expect, test } from 'vitest';
import { createClient } from './client';
import { proxyFor } from './proxy';
import { startConnectProxy, startSocksProxy } from './testing/proxies';
import { NEVER_ABORTED, startApi } from './testing/servers';

const choose = (server: string, env: NodeJS.ProcessEnv, proxyUrl?: string) =>
  proxyFor(new URL(server), proxyUrl, env, 'test')?.href ?? null;

test('proxy-url wins, then the variable for the scheme, in upper case first', () => {
  const env = { HTTPS_PROXY: 'upper.test:3128', https_proxy: 'lower.test', http_proxy: 'plain.test' };
  expect(choose('https://a.test', { ...env, NO_PROXY: '*' }, 'http://own.test')).toBe('http://own.test/');
  expect(choose('https://a.test', env)).toBe('http://upper.test:3128/');
  expect(choose('https://a.test', { ...env, HTTPS_PROXY: '' })).toBe('http://lower.test/');
  expect(choose('http://a.test', env)).toBe('http://plain.test/');
  expect(choose('https://a.test', { HTTP_PROXY: 'plain.test' })).toBeNull();
});

test.each([
  ['localhost:6443', '', true],
  ['127.0.0.9', '', true],
  ['[::1]', '', true],
  ['a.test', '', false],
  ['a.test', '*', true],
  ['a.test', 'b.test, A.TEST,', true],
  ['api.a.test', 'a.test', true],
  ['api.a.test', '*.a.test', true],
  ['a.test', '.a.test', false],
  ['beta.test', 'a.test', false],
  ['a.test', 'a.test:443', true],
  ['a.test:6443', 'a.test:443', false],
  ['10.96.0.1', '10.96.0.0/12', true],
  ['10.112.0.1', '10.96.0.0/12', false],
  ['10.96.0.1:6443', '10.96.0.1:6443', true],
  ['10.96.0.1', '0.1,10.0.0.0/99,x/8,::/0', false],
  ['[fd00::1]', 'fd00::/8', true],
  ['[fd00::1]', 'fd00:0::1', true],
  ['[fd00::1]:6443', '[fd00::1]:6443', true],
])('%s with NO_PROXY=%s is reached directly: %s', (host, NO_PROXY, direct) => {
  const proxy = choose(`https://${host}`, { HTTPS_PROXY: 'proxy.test', NO_PROXY });
  expect(proxy).toBe(direct ? null : 'http://proxy.test/');
});

test('a wrong variable is named, and not quoted', () => {
  expect(() => choose('https://a.test', { HTTPS_PROXY: 'ftp://me:hunter2@proxy.test' })).toThrow(
    /^HTTPS_PROXY is not a valid proxy address\.$/,
  );
});

async function apiBehindName() {
  const api = await startApi((request, response) =>
    response.end(JSON.stringify(request.headers.authorization)),
  );
  const ask = (proxy: string) =>
    createClient(api.connect({ token: 't' }, { server: 'https://api.test:6443', 'proxy-url': proxy })).json({
      path: '/',
      signal: NEVER_ABORTED,
    });
  return { upstream: { host: '127.0.0.1', port: api.port }, ask };
}

test('a SOCKS proxy resolves the name', async () => {
  const { upstream, ask } = await apiBehindName();
  const proxy = await startSocksProxy(upstream);
  expect(await ask(`socks5://${proxy.address}`)).toBe('Bearer t');
  expect(proxy.targets).toEqual(['api.test:6443']);
});

test('a proxy gets its login, and its refusal is named', async () => {
  const { upstream, ask } = await apiBehindName();
  const { address } = await startConnectProxy(upstream, 'me:p@ss');
  expect(await ask(`http://me:p%40ss@${address}`)).toBe('Bearer t');
  await expect(ask(`http://me:wrong@${address}`)).rejects.toThrow(
    `(through the proxy ${address}): the proxy answered 407.`,
  );
});
