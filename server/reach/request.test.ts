import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PodUnreachable } from './errors';
import { isPodAddress } from './pod-ip';
import { checkRequest } from './request';
import { podRequest } from './testing/fake-cluster';

const encode = (path: string) =>
  checkRequest(podRequest(80, { endpoint: { scheme: 'http', port: 80, path } })).endpoint.path;

test.each([
  ['', '/'],
  ['//readyz', '/readyz'],
  ['/readyz/a%20b/c d#e', '/readyz/a%20b/c%20d%23e'],
  ['/100%', '/100%25'],
  ['/a..b?debug=1&x=../ y\r\n', '/a..b?debug=1&x=../%20y%0D%0A'],
])('encodes %j', (path, encoded) => expect(encode(path)).toBe(encoded));

test.each([
  '..',
  '/../log',
  '/a/%2e%2E/b',
  '/.%2e',
  '/..%2flog',
  '/%252e%252e/',
  '/a\\..\\b',
  '/..;/',
  '/\ud800',
])('refuses %j', (path) => expect(() => encode(path)).toThrow(PodUnreachable));

test('no path that it accepts leaves the subtree, decoded or not', () => {
  const unit = fc.constantFrom('.', '..', '/', '\\', '%2e', '%2F', '%25', '2e', '%', '?', '#', '\t', 'a');
  fc.assert(
    fc.property(fc.string({ unit }), (path) => {
      let encoded: string;
      try {
        encoded = encode(path);
      } catch (error) {
        return error instanceof PodUnreachable;
      }
      const { pathname } = new URL(`http://api.test/proxy${encoded}`);
      return pathname.startsWith('/proxy/') && !decodeURIComponent(pathname).split('/').includes('..');
    }),
    { numRuns: 1000 },
  );
});

test('refuses a wrong port, name or token', () => {
  const { pod } = podRequest(80);
  for (const port of [0, 65536, 1.5]) expect(() => checkRequest(podRequest(port))).toThrow('The port');
  for (const name of ['..', 'a/b', 'a:1']) {
    expect(() => checkRequest(podRequest(80, { pod: { ...pod, name } }))).toThrow("The pod's name");
  }
  expect(() => checkRequest(podRequest(80, { bearerToken: 'a\nb' }))).toThrow('The metrics token');
});

test('only a literal unicast address is a pod address', () => {
  const candidates = [
    '10.244.0.7',
    'fd00::7',
    'pod.test',
    '0x7f.1',
    '0.0.0.0',
    '169.254.1.1',
    '::ffff:169.254.1.1',
    'fe80::1',
  ];
  expect(candidates.filter(isPodAddress)).toEqual(['10.244.0.7', 'fd00::7']);
});
