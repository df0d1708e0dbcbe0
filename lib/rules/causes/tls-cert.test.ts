import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  [
    'Get "https://git.example.com/x": tls: failed to verify certificate: x509: certificate has expired or is not yet valid',
    'expired',
  ],
  ['x509: certificate is valid for a.svc, not b.svc', 'b.svc'],
  [
    'SSLHandshakeException: PKIX path building failed: unable to find valid certification path to requested target',
    'PKIX',
  ],
  [
    "MaxRetryError: HTTPSConnectionPool(host='s3.example.com', port=443): Max retries exceeded with url: / (Caused by SSLError(SSLError(1, '[SSL: WRONG_VERSION_NUMBER] wrong version number')))",
    'WRONG_VERSION_NUMBER',
  ],
  ['error trying to connect: invalid peer certificate: UnknownIssuer', 'UnknownIssuer'],
  ['Error: unable to verify the first certificate', 'first certificate'],
  ["ENOENT: no such file or directory, open '/certs/server.key'", '/certs/server.key'],
  [
    'java.io.FileNotFoundException: /opt/tls/keystore.p12 (No such file or directory)',
    '/opt/tls/keystore.p12',
  ],
  ['tls: private key does not match public key', 'does not match'],
  ['remote error: tls: bad certificate', 'bad certificate'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('tls-cert');
  expect(told).toContain(named);
});

test.each([
  'open /certs/tls.key: permission denied',
  'Get "https://s3.example.com/b": net/http: TLS handshake timeout',
  'flag provided but not defined: -cert-dir',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('tls-cert');
});
