import { expect, test } from 'vitest';
import { verdictOn } from '../../testing/last-error';

test.each([
  ['failed to get server groups: Unauthorized', 'API server'],
  ["couldn't list nodes: the server has asked for the client to provide credentials", 'API server'],
  ['kubernetes.client.exceptions.ApiException: (401) Reason: Unauthorized', 'API server'],
  [
    'operation error STS: AssumeRoleWithWebIdentity, https response error StatusCode: 403, api error AccessDenied: Not authorized to perform sts:AssumeRoleWithWebIdentity',
    'AccessDenied',
  ],
  ['oauth2: cannot fetch token: 400 Bad Request Response: {"error":"invalid_grant"}', 'invalid_grant'],
  ['googleapi: Error 403: Request had insufficient authentication scopes., forbidden', 'scopes'],
  ['FATAL: password authentication failed for user "app"', '"app"'],
  ["Error 1045 (28000): Access denied for user 'app'@'10.1.2.3'", '1045'],
  ['WRONGPASS invalid username-password pair or user is disabled', 'WRONGPASS'],
  [
    'URL: PUT https://vault.example.com/v1/auth/jwt/login Code: 400. Errors: * invalid role name "app"',
    'auth/jwt/login',
  ],
  ['botocore.exceptions.NoCredentialsError: Unable to locate credentials', 'locate credentials'],
])('names %s', (text, named) => {
  const { id, told } = verdictOn(text);
  expect(id).toBe('credentials-rejected');
  expect(told).toContain(named);
});

test.each([
  'failed to retrieve credentials: dial tcp: lookup sts.example.com: i/o timeout',
  'open /var/run/secrets/token: permission denied',
  'index 401 is past the end',
])('leaves %s to another rule', (text) => {
  expect(verdictOn(text).id).not.toBe('credentials-rejected');
});
