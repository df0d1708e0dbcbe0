import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { listen } from '../../../server/cluster/testing/servers';
import { signJwt } from './jwt';

/** A mock provider that signs everyone in at once, with these claims. It lasts until the test ends. */
export async function startIssuer(claims: object): Promise<string> {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const server = createServer();
  const issuer = `http://127.0.0.1:${(await listen(server)).port}`;

  let asked = new URLSearchParams();
  const idToken = (): string => {
    const iat = Math.floor(Date.now() / 1000);
    const usual = {
      iss: issuer,
      aud: asked.get('client_id'),
      nonce: asked.get('nonce'),
      iat,
      exp: iat + 600,
    };
    return signJwt({ alg: 'RS256', kid: 'only' }, { ...usual, ...claims }, privateKey);
  };
  const answers: Record<string, () => object> = {
    '/.well-known/openid-configuration': () => ({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      jwks_uri: `${issuer}/keys`,
      id_token_signing_alg_values_supported: ['RS256'],
    }),
    '/keys': () => ({ keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'only' }] }),
    '/token': () => ({ access_token: 'unused', token_type: 'Bearer', expires_in: 600, id_token: idToken() }),
  };

  server.on('request', (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', issuer);
    if (pathname === '/authorize') {
      asked = searchParams;
      const reply = new URLSearchParams({ code: 'granted', state: asked.get('state') ?? '' });
      response.writeHead(302, { location: `${asked.get('redirect_uri')}?${reply.toString()}` }).end();
      return;
    }
    const answer = answers[pathname]?.();
    response
      .writeHead(answer ? 200 : 404, { 'content-type': 'application/json' })
      .end(JSON.stringify(answer));
  });
  return issuer;
}
