import { fstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createClient } from './client';
import type { ClusterClient } from './contracts';
import { runExecPlugin } from './exec-plugin';
import { loadCluster } from './kubeconfig';
import { selfSigned } from './testing/certificate';
import { listen, NEVER_ABORTED, sendStatus, startApi, temporaryFolder } from './testing/servers';

const whoAmI = (client: ClusterClient) => client.json({ path: '/', signal: NEVER_ABORTED });
const script = (source: string) => ({ command: process.execPath, args: ['-e', source] });

function echoApi(rejected = /^$/) {
  return startApi((request, response) => {
    const who =
      request.headers.authorization ?? (request.socket as TLSSocket).getPeerCertificate().subject.CN;
    if (rejected.test(String(who))) sendStatus(response, 401, 'Unauthorized');
    else response.end(JSON.stringify(who));
  });
}

/** Its token is the number of times that it has run. */
function countingPlugin(status: object = {}) {
  const file = join(temporaryFolder(), 'runs');
  const exec = script(`
    fs.appendFileSync(${JSON.stringify(file)}, 'x');
    const token = String(fs.statSync(${JSON.stringify(file)}).size);
    console.log(JSON.stringify({ status: { token, ...${JSON.stringify(status)} } }));`);
  return { exec, runs: () => readFileSync(file).length };
}

afterEach(() => vi.useRealTimers());

test('a rotated token file is read again after a minute, or at once on a 401', async () => {
  const tokenFile = join(temporaryFolder(), 'token');
  writeFileSync(tokenFile, 'revoked\n');
  const connection = (await echoApi(/revoked/)).connect({ tokenFile });
  await connection.access();
  writeFileSync(tokenFile, 'second\n');
  expect(await whoAmI(createClient(connection))).toBe('Bearer second');
  writeFileSync(tokenFile, 'third\n');
  vi.setSystemTime(Date.now() + 61_000);
  expect(await whoAmI(createClient(connection))).toBe('Bearer third');
});

test.each([
  ['absent', (path: string) => rmSync(path)],
  ['empty', (path: string) => writeFileSync(path, '')],
])('the last token stands in while its file is %s', async (_, spoil) => {
  const tokenFile = join(temporaryFolder(), 'token');
  writeFileSync(tokenFile, 'first');
  const client = createClient((await echoApi()).connect({ tokenFile }));
  spoil(tokenFile);
  expect(await whoAmI(client)).toBe('Bearer first');
  writeFileSync(tokenFile, 'second');
  vi.setSystemTime(Date.now() + 6000);
  expect(await whoAmI(client)).toBe('Bearer second');
});

test('an OIDC token that has expired is named, and taken up again once kubectl has refreshed it', async () => {
  const kubeconfig = join(temporaryFolder(), 'config');
  const { url } = await echoApi();
  function save(exp: number) {
    const token = `e30.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.signature`;
    const user = {
      'auth-provider': { name: 'oidc', config: { 'id-token': token, 'refresh-token': 'once' } },
    };
    const clusters = [{ name: 'c', cluster: { server: url, 'insecure-skip-tls-verify': true } }];
    const contexts = [{ name: 'c', context: { cluster: 'c', user: 'u' } }];
    writeFileSync(kubeconfig, JSON.stringify({ clusters, contexts, users: [{ name: 'u', user }] }));
    return token;
  }
  save(1);
  const client = createClient(loadCluster({ kubeconfig, context: 'c', env: process.env })!);
  await expect(whoAmI(client)).rejects.toThrow('any kubectl request will refresh it');
  const token = save(Date.now() / 1000 + 3600);
  vi.setSystemTime(Date.now() + 6000);
  expect(await whoAmI(client)).toBe(`Bearer ${token}`);
});

test('no credential is sent without TLS', async () => {
  const { port } = await listen(
    createServer((request, response) => response.end(JSON.stringify(request.headers))),
  );
  const connection = (await echoApi()).connect({ token: 'secret' }, { server: `http://127.0.0.1:${port}` });
  expect(await whoAmI(createClient(connection))).not.toHaveProperty('authorization');
});

test('a key that does not fit its certificate is named', async () => {
  const user = {
    'client-certificate-data': btoa(selfSigned('a').cert),
    'client-key-data': btoa(selfSigned('b').key),
  };
  await expect(whoAmI(createClient((await echoApi()).connect(user)))).rejects.toThrow(
    'or its key is not valid',
  );
});

describe('a credential plugin', () => {
  test('runs once for many requests, and again when its token expires', async () => {
    const plugin = countingPlugin({ expirationTimestamp: new Date(Date.now() + 600_000).toISOString() });
    const client = createClient((await echoApi()).connect({ exec: plugin.exec }));
    expect(await Promise.all([whoAmI(client), whoAmI(client)])).toEqual(['Bearer 1', 'Bearer 1']);
    expect(await whoAmI(client)).toBe('Bearer 1');
    vi.setSystemTime(Date.now() + 600_000);
    expect(await whoAmI(client)).toBe('Bearer 2');
  });

  test('runs once more when concurrent requests get a 401', async () => {
    const client = createClient((await echoApi(/1/)).connect({ exec: countingPlugin().exec }));
    expect(await Promise.all([whoAmI(client), whoAmI(client)])).toEqual(['Bearer 2', 'Bearer 2']);
  });

  test('does not run for each request when every token is rejected', async () => {
    vi.setSystemTime(Date.now());
    const plugin = countingPlugin();
    const client = createClient((await echoApi(/Bearer/)).connect({ exec: plugin.exec }));
    for (let i = 0; i < 4; i++)
      await expect(whoAmI(client)).rejects.toMatchObject({ kind: 'unauthorized', status: 401 });
    expect(plugin.runs()).toBe(2);
  });

  test('can give a client certificate', async () => {
    const { cert, key } = selfSigned('ada');
    const { exec } = countingPlugin({ token: null, clientCertificateData: cert, clientKeyData: key });
    expect(await whoAmI(createClient((await echoApi()).connect({ exec })))).toBe('ada');
  });

  test('gets its variables and the cluster', async () => {
    const exec = {
      ...script(`const { server } = JSON.parse(process.env.KUBERNETES_EXEC_INFO).spec.cluster;
        console.log(JSON.stringify({ status: { token: process.env.PROFILE + server } }))`),
      env: [{ name: 'PROFILE', value: 'prod@' }],
      provideClusterInfo: true,
    };
    const api = await echoApi();
    expect(await whoAmI(createClient(api.connect({ exec })))).toBe(`Bearer prod@${api.url}`);
  });

  test.each([
    [
      script('console.log("secret"); console.error("log in"); process.exit(3)'),
      'failed with exit code 3 (log in)',
    ],
    [script('console.log("secret")'), 'printed no credential'],
    [{ command: 'whyz-absent-plugin', installHint: 'Install it.' }, 'is not installed (Install it)'],
  ])('that fails is named, and its output is not quoted (%#)', async (exec, problem) => {
    const api = await echoApi();
    await expect(whoAmI(createClient(api.connect({ exec })))).rejects.toMatchObject({
      kind: 'unauthorized',
      message: `Cannot sign in to the API server at ${api.url}: the credential plugin ${exec.command} ${problem}.`,
    });
  });

  test('gives way to a certificate in the kubeconfig', async () => {
    const { cert, key } = selfSigned('ada');
    const user = {
      'client-certificate-data': btoa(cert),
      'client-key-data': btoa(key),
      exec: countingPlugin().exec,
    };
    expect(await whoAmI(createClient((await echoApi()).connect(user)))).toBe('ada');
  });

  test('that waits for a login has its prompt shown meanwhile', async () => {
    const done = join(temporaryFolder(), 'done');
    const exec = script(`console.error('Enter ABCD');
      setInterval(() => {
        if (!fs.existsSync(${JSON.stringify(done)})) return;
        console.log('{"status":{"token":"t"}}');
        process.exit();
      }, 20)`);
    const onPrompt = vi.fn(() => writeFileSync(done, ''));
    expect(await runExecPlugin(exec, {}, { env: process.env, onPrompt })).toMatchObject({
      authorization: 'Bearer t',
    });
    expect(onPrompt.mock.calls).toEqual([[`The credential plugin ${exec.command} says: Enter ABCD`]]);
  });

  test.each([
    ['Never', true, false],
    ['IfAvailable', false, false],
    ['IfAvailable', true, true],
    [undefined, true, true],
    ['Always', true, true],
  ])(
    'in mode %s, where a terminal is %s, is interactive: %s',
    async (interactiveMode, hasTerminal, wanted) => {
      const exec = script(`const { interactive } = JSON.parse(process.env.KUBERNETES_EXEC_INFO).spec;
      console.log(JSON.stringify({ status: { token: interactive + ' ' + (fs.fstatSync(0).ino === ${fstatSync(0).ino}) } }))`);
      const { authorization } = await runExecPlugin(
        { ...exec, interactiveMode },
        {},
        { env: process.env, hasTerminal },
      );
      expect(authorization).toBe(`Bearer ${wanted} ${wanted}`);
    },
  );

  test('that always needs a terminal is not run without one', async () => {
    const run = runExecPlugin({ ...script(''), interactiveMode: 'Always' }, {}, { env: process.env });
    await expect(run).rejects.toThrow('needs a terminal');
  });

  test("has run before the first request's time starts", async () => {
    const plugin = countingPlugin();
    await (await echoApi()).connect({ exec: plugin.exec }).prepare?.(NEVER_ABORTED);
    expect(plugin.runs()).toBe(1);
  });

  test('that hangs is stopped', async () => {
    const run = runExecPlugin(script('setTimeout(() => {}, 20000)'), {}, { env: process.env }, 50);
    await expect(run).rejects.toThrow('did not finish in time');
  });
});
