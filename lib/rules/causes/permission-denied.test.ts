import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  ['mkdir /data/db: permission denied', '/data/db'],
  ['open /certs/tls.key: permission denied', '/certs/tls.key'],
  ['open /tmp/ready: read-only file system', '/tmp/ready'],
  ["PermissionError: [Errno 13] Permission denied: '/var/log/app.log'", '/var/log/app.log'],
  ['java.nio.file.AccessDeniedException: /var/lib/app/lock', '/var/lib/app/lock'],
  ['Error: listen EACCES: permission denied 0.0.0.0:80', '0.0.0.0:80'],
  ['Os { code: 1, kind: PermissionDenied, message: "Operation not permitted" }', 'not permitted'],
  ["can't initialize iptables table 'nat': Permission denied (you must be root)", 'iptables'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('permission-denied');
  expect(told).toContain(named);
});

test.each([
  'URL: GET https://vault.example.com/v1/kv/data/app Code: 403. Errors: * permission denied',
  'git@git.example.com: Permission denied (publickey).',
  'pq: permission denied for schema public',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('permission-denied');
});
