import { expect, test } from 'vitest';
import { causeOfError, verdictOn } from '../../testing/last-error';

test.each([
  ['dial tcp 10.96.7.12:5432: connect: connection refused', '10.96.7.12:5432'],
  [
    'psycopg2.OperationalError: could not translate host name "pg-main" to address: Name or service not known',
    'pg-main',
  ],
  [
    'redis.exceptions.ConnectionError: Error 111 connecting to cache.shop.svc:6379. Connection refused.',
    'cache.shop.svc:6379',
  ],
  [
    'PSQLException: Connection to pg:5432 refused. Caused by: java.net.ConnectException: Connection refused',
    'pg:5432',
  ],
  ['kafka: client has run out of available brokers to talk to', 'brokers'],
  ['Error: getaddrinfo ENOTFOUND mongo.data', 'mongo.data'],
  [
    'rpc error: code = Unavailable desc = "transport: Error while dialing: dial unix /csi/csi.sock: connect: no such file or directory"',
    '/csi/csi.sock',
  ],
  [
    'Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?',
    '/var/run/docker.sock',
  ],
  [
    'failed to refresh cached credentials: Get "http://169.254.169.254/latest/meta-data/": context deadline exceeded',
    '169.254.169.254',
  ],
  [
    'error sending request for url (https://flags.example.com/v1/all): error trying to connect: dns error: failed to lookup address information',
    'flags.example.com',
  ],
  ['GET https://vault.example.com:8200/v1/sys/mounts Code: 503. Errors: * Vault is sealed', 'sealed'],
  ['gave up waiting for the cache at redis:6379', 'redis:6379'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('dependency-unreachable');
  expect(told).toContain(named);
});

test.each([
  'dial unix /run/containerd/containerd.sock: connect: permission denied',
  'failed to connect to pg:5432: password authentication failed for user "app"',
  'context deadline exceeded',
  'reading the index: unexpected EOF',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('dependency-unreachable');
});

test('a peer that only an earlier line names is likely, not certain', () => {
  const cause = causeOfError(
    'rpc error: code = Unavailable desc = transport is closing',
    'calling ledger.books.svc:9000',
  );
  expect(cause).toMatchObject({ subject: 'ledger.books.svc:9000', confidence: 'likely' });
  expect(cause?.nextSteps[1]?.command).toBe(
    'kubectl -n books get endpointslices -l kubernetes.io/service-name=ledger',
  );
});
