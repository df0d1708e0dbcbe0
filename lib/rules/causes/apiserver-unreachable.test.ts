import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  [
    'failed to get server groups: Get "https://172.20.0.1:443/api": dial tcp 172.20.0.1:443: i/o timeout',
    '172.20.0.1:443',
  ],
  ['Get "https://cp.example.com:6443/version": net/http: TLS handshake timeout', 'cp.example.com:6443'],
  [
    'Get "https://cp.example.com/api?timeout=32s": dial tcp: lookup cp.example.com on 10.96.0.10:53: server misbehaving',
    'cp.example.com',
  ],
  ['Get "https://[fd00::1]:443/api/v1/namespaces/a": context deadline exceeded', '[fd00::1]:443'],
  ['Get "https://10.43.0.1:443/apis": EOF', '10.43.0.1:443'],
  [
    "MaxRetryError: HTTPSConnectionPool(host='10.96.0.1', port=443): Max retries exceeded with url: /version/ (Caused by NewConnectionError('<urllib3.connection.HTTPSConnection object at 0x7f0a>: Failed to establish a new connection: [Errno 111] Connection refused'))",
    '10.96.0.1:443',
  ],
  [
    'KubernetesClientException: An error has occurred. Caused by: java.net.ConnectException: Failed to connect to /10.100.0.1:443',
    '10.100.0.1:443',
  ],
  [
    'FetchError: request to https://10.96.0.1/apis/apps/v1/deployments failed, reason: connect ETIMEDOUT 10.96.0.1:443',
    '10.96.0.1:443',
  ],
  [
    'HyperError: error trying to connect: tcp connect error: Connection refused (os error 111)',
    'os error 111',
  ],
  [
    'The connection to the server localhost:8080 was refused - did you specify the right host or port?',
    'localhost:8080',
  ],
  ['could not read the version: the server is currently unable to handle the request', 'unable to handle'],
  ['Get "https://10.0.0.1:443/version": Forbidden', '10.0.0.1:443'],
  [
    'Get "https://cp.example.com/version": dial tcp 192.0.2.4:443: connect: connection refused',
    '192.0.2.4:443',
  ],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('apiserver-unreachable');
  expect(told).toContain(named);
});

test.each([
  'failed calling webhook "a.example.com": Post "https://hook.a.svc:443/validate?timeout=10s": dial tcp 10.96.4.7:443: connect: connection refused',
  'Get "http://prometheus:9090/api/v1/query": dial tcp 10.96.8.3:9090: i/o timeout',
  'Get "https://10.96.0.1:443/api": x509: certificate signed by unknown authority',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('apiserver-unreachable');
});
