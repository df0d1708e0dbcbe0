import { decodeJwt, decodeProtectedHeader } from 'jose';
import { sign, type KeyLike } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pkiPath } from '../../cluster/layout';

export function signJwt(header: object, claims: object, key: KeyLike): string {
  const body = [header, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const options = { key, dsaEncoding: 'ieee-p1363' } as Parameters<typeof sign>[2];
  return `${body}.${sign('sha256', Buffer.from(body), options).toString('base64url')}`;
}

/** The same token of the lab's, with another end: the API server issues none for under ten minutes. */
export function endingAt(token: string, at: number): string {
  const [header, claims] = [decodeProtectedHeader(token), decodeJwt(token)];
  const exp = Math.floor(at / 1000);
  const key = readFileSync(pkiPath('service-accounts.key'));
  return signJwt(header, { ...claims, exp, iat: exp - 600, nbf: exp - 600 }, key);
}
