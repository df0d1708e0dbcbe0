// Loaded here, because the code under test loads it on demand, within a request's timeout.
import '@kubernetes/client-node/dist/config.js';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createClient } from './client';
import { createConnection } from './connection';
import { selfSigned, signedBy } from './testing/certificate';
import { startConnectProxy, startSocksProxy } from './testing/proxies';
import { listen, NEVER_ABORTED, temporaryFolder } from './testing/servers';

const root = selfSigned('root');
const intermediate = signedBy(root, 'intermediate');
const leaf = signedBy(intermediate, 'api.test');
const UNTRUSTED = 'not signed by a trusted authority';

function storeIn(variable: string) {
  const path = join(temporaryFolder(), 'store.pem');
  writeFileSync(path, root.cert);
  return { [variable]: path };
}

describe.each([
  ['no', null],
  ['http', startConnectProxy],
  ['socks5', startSocksProxy],
])('with %s proxy', (scheme, startProxy) => {
  async function ask(authority: string | null, env: object = {}) {
    const server = createServer({ key: leaf.key, cert: leaf.cert + intermediate.cert }, (_, response) =>
      response.end('1'),
    );
    const { port } = await listen(server);
    const proxy = await startProxy?.({ host: '127.0.0.1', port });
    const cluster = {
      server: `https://127.0.0.1:${port}`,
      'tls-server-name': 'api.test',
      'certificate-authority-data': authority && btoa(authority),
      'proxy-url': proxy && `${scheme}://${proxy.address}`,
    };
    const connection = createConnection({
      name: 'test',
      inCluster: false,
      cluster,
      user: {},
      env: env as NodeJS.ProcessEnv,
    });
    return createClient(connection).json({ path: '/', signal: NEVER_ABORTED });
  }

  test('the authority may be an intermediate, but not another of the same root', async () => {
    expect(await ask(intermediate.cert)).toBe(1);
    await expect(ask(signedBy(root, 'sibling').cert)).rejects.toThrow(UNTRUSTED);
  });

  test("the system's store counts only where no authority is named", async () => {
    expect(await ask(null, storeIn('SSL_CERT_FILE'))).toBe(1);
    expect(await ask(null, storeIn('NODE_EXTRA_CA_CERTS'))).toBe(1);
    await expect(ask(null)).rejects.toThrow(UNTRUSTED);
    await expect(ask(selfSigned('other').cert, storeIn('SSL_CERT_FILE'))).rejects.toThrow(UNTRUSTED);
  });
});
