// Loaded here, because the code under test loads it on demand, within a request's timeout.
import '@kubernetes/client-node/dist/config.js';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { V1Pod } from '@kubernetes/client-node';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from '../../server/cluster/client';
import { loadCluster, type ClusterConnection } from '../../server/cluster/kubeconfig';
import { startConnectProxy, startSocksProxy } from '../../server/cluster/testing/proxies';
import { closedPort, NEVER_ABORTED as signal, temporaryFolder } from '../../server/cluster/testing/servers';
import { createReacher } from '../../server/reach/reacher';
import { connectLab } from '../cluster/lab';
import { API_PORT, BRIDGE_ADDRESS, pkiPath } from '../cluster/layout';
import { loopbackMetrics } from '../scenarios';
import { allow, grant, serviceAccount } from '../scenarios/builders/access';
import { runWhyz, startWhyz } from './whyz';

const lab = connectLab();
const scenario = loopbackMetrics({ namespace: 'kubeconfig' });
const { namespace } = scenario;
const upstream = { host: BRIDGE_ADDRESS, port: API_PORT };
const admin = { 'client-certificate': pkiPath('admin.crt'), 'client-key': pkiPath('admin.key') };
const PATIENTLY = { timeout: 120_000, interval: 500 };

beforeAll(async () => {
  await scenario.install(lab);
  await lab.apply(['first', 'second', 'viewer'].map((name) => serviceAccount({ namespace, name })));
});
afterAll(() => scenario.remove(lab));

function write(folder: string, name: string, content: string | object) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), {
    mode: 0o700,
  });
  return join(folder, name);
}

const config = (user: object, cluster: object = {}, context: object = {}) => ({
  'current-context': 'lab',
  contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'me', ...context } }],
  clusters: [
    { name: 'lab', cluster: { server: lab.server, 'certificate-authority': pkiPath('ca.crt'), ...cluster } },
  ],
  users: [{ name: 'me', user }],
});

const connect = (user: object, cluster?: object, env = {}) =>
  loadCluster({ kubeconfig: write(temporaryFolder(), 'config', config(user, cluster)), env })!;

const ask = (connection: ClusterConnection, path = '/api') => createClient(connection).json({ path, signal });

/** The API server names the user whom it refuses. */
async function refusedUser(connection: ClusterConnection) {
  const error = await ask(connection, '/api/v1/nodes').catch((failure) => failure);
  return /User "([^"]+)"/.exec(error.message)?.[1] ?? error;
}

/** Prints the next of these statuses each time that it runs, in the version that it is asked for. */
function plugin(folder: string, statuses: object[]) {
  write(
    folder,
    'plugin.cjs',
    `#!${process.execPath}
    const fs = require('node:fs');
    fs.appendFileSync(__dirname + '/runs', 'x');
    const status = ${JSON.stringify(statuses)}[fs.statSync(__dirname + '/runs').size - 1];
    const { apiVersion, kind } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
    console.log(JSON.stringify({ apiVersion, kind, status }));`,
  );
  return join(folder, 'plugin.cjs');
}

test.each(['v1', 'v1beta1'])('a %s plugin runs again when the server rejects its token', async (version) => {
  const folder = temporaryFolder();
  const command = plugin(folder, [{ token: 'revoked' }, { token: await lab.token(namespace, 'first') }]);
  const connection = connect({ exec: { apiVersion: `client.authentication.k8s.io/${version}`, command } });
  const user = `system:serviceaccount:${namespace}:first`;
  expect(await Promise.all([refusedUser(connection), refusedUser(connection)])).toEqual([user, user]);
  expect(readFileSync(join(folder, 'runs'), 'utf8')).toBe('xx');
});

test('a plugin runs again when its credential expires', async () => {
  const command = plugin(temporaryFolder(), [
    { token: await lab.token(namespace, 'first'), expirationTimestamp: new Date().toISOString() },
    { token: await lab.token(namespace, 'second') },
  ]);
  const connection = connect({ exec: { command } });
  expect(await refusedUser(connection)).toMatch(/:first$/);
  await vi.waitFor(async () => expect(await refusedUser(connection)).toMatch(/:second$/), PATIENTLY);
});

test("a pod's token is read again when it has rotated", async () => {
  const serviceAccountDir = temporaryFolder();
  write(serviceAccountDir, 'ca.crt', readFileSync(pkiPath('ca.crt'), 'utf8'));
  write(serviceAccountDir, 'token', 'expired');
  const env = { KUBERNETES_SERVICE_HOST: BRIDGE_ADDRESS, KUBERNETES_SERVICE_PORT: String(API_PORT) };
  const connection = loadCluster({ env, serviceAccountDir })!;
  await connection.access();
  write(serviceAccountDir, 'token', await lab.token(namespace, 'second'));
  expect(await refusedUser(connection)).toMatch(/:second$/);
});

test('impersonation takes effect', async () => {
  const user = { ...admin, as: 'zoë-李', 'as-user-extra': { 'example.test/team': ['db'] } };
  expect(await refusedUser(connect(user))).toBe('zoë-李');
  const privileged = connect({ ...user, 'as-groups': ['system:masters'] });
  expect(await ask(privileged, '/api/v1/nodes')).toMatchObject({ kind: 'NodeList' });
});

test('tls-server-name is the name that is checked', async () => {
  const named = (name: string) => ask(connect(admin, { 'tls-server-name': name }));
  expect(await named('kubernetes.default.svc')).toMatchObject({ kind: 'APIVersions' });
  await expect(named('other.test')).rejects.toThrow('its certificate is for another name');
});

test('the name is checked behind a proxy too', async () => {
  const { address } = await startSocksProxy(upstream);
  const connection = connect(admin, { server: 'https://other.test', 'proxy-url': `socks5://${address}` });
  await expect(ask(connection)).rejects.toThrow('its certificate is for another name');
});

test('NO_PROXY takes a range', async () => {
  const proxy = await startConnectProxy(upstream);
  await ask(connect(admin, {}, { HTTPS_PROXY: proxy.address, NO_PROXY: '10.244.0.0/16' }));
  expect(proxy.targets).toEqual([]);
});

test.each([
  ['http', startConnectProxy],
  ['socks5', startSocksProxy],
])('a port-forward goes through the %s proxy in HTTPS_PROXY', async (scheme, start) => {
  const pod = await vi.waitFor(async () => {
    const [{ metadata, status }] = JSON.parse(
      await lab.kubectl(['get', 'pods', '-n', namespace, '-o', 'json']),
    ).items as [V1Pod];
    expect(status?.containerStatuses?.[0]?.ready).toBe(true);
    return { namespace, name: metadata!.name!, uid: metadata!.uid!, ip: status!.podIP! };
  }, PATIENTLY);
  const proxy = await start(upstream);
  const connection = connect(admin, {}, { HTTPS_PROXY: `${scheme}://${proxy.address}` });
  const answer = await createReacher(connection, { routes: ['port-forward'] }).get({
    pod,
    endpoint: { scheme: 'http', port: 8080, path: '/metrics' },
    timeoutMs: 30_000,
    maxBytes: 2_000_000,
    signal,
  });
  expect(answer).toMatchObject({ status: 200, route: 'port-forward' });
  expect(new Set(proxy.targets)).toEqual(new Set([`${BRIDGE_ADDRESS}:${API_PORT}`]));
});

test('whyz status works with two files, a relative plugin that gives a certificate, and a proxy', async () => {
  const folder = temporaryFolder();
  const [clientCertificateData, clientKeyData] = Object.values(admin).map((path) =>
    readFileSync(path, 'utf8'),
  );
  plugin(join(folder, 'users'), [{ clientCertificateData, clientKeyData }]);
  const { users, ...rest } = config({ exec: { command: './plugin.cjs' } });
  const files = [write(folder, 'clusters', rest), write(join(folder, 'users'), 'config', { users })];
  const proxy = await startConnectProxy(upstream, 'me:secret');
  const env = { KUBECONFIG: files.join(delimiter), https_proxy: `http://me:secret@${proxy.address}` };
  const { stdout, stderr } = await runWhyz(['status', '-n', namespace, '--json'], { env });
  expect(stderr).toBe('');
  expect(JSON.parse(stdout).controllers).toMatchObject([{ namespace }]);
  expect(proxy.targets.length).toBeGreaterThan(0);
});

test('a plugin asks the person at the terminal', async () => {
  const folder = temporaryFolder();
  const source = `printf 'Token: ' >&2; test -t 0 && read -r token && echo '{"status":{"token":"'$token'"}}'`;
  const exec = { command: '/bin/sh', args: ['-c', source], interactiveMode: 'Always' };
  const kubeconfig = write(folder, 'config', config({ exec }));
  const typed = write(folder, 'typed', `${await lab.token(namespace, 'first')}\n`);
  const { stdout } = await runWhyz(['status', '--kubeconfig', kubeconfig], {
    wrap: (argv) => ['/bin/sh', '-c', `exec script -qec '${argv.join(' ')}' /dev/null < ${typed}`],
  });
  expect(stdout).toContain('Token: ');
  expect(stdout).toContain('Cannot list');
});

test("with rights only in its context's namespace, each command watches that and says so", async () => {
  const folder = temporaryFolder();
  await lab.apply(
    grant({ namespace, name: 'viewer' }, 'viewer', [allow('*', ['*'], ['get', 'list', 'watch'])], namespace),
  );
  const token = await lab.token(namespace, 'viewer');
  const flags = ['--kubeconfig', write(folder, 'config', config({ token }, {}, { namespace }))];
  const said = `watches only ${namespace}`;
  const live = await startWhyz(flags);
  onTestFinished(async () => void (await live.stop()));
  const outcomes = await Promise.all([
    runWhyz(['status', '--json', ...flags]),
    runWhyz(['wait', `deploy/${scenario.name}`, '--hold=0s', ...flags]),
    runWhyz(['export', '-o', join(folder, 'out.whyz'), ...flags]),
  ]);
  for (const outcome of outcomes)
    expect(outcome).toMatchObject({ code: 0, stderr: expect.stringContaining(said) });
  expect(JSON.parse(outcomes[0].stdout).controllers).toMatchObject([{ namespace }]);
  await vi.waitFor(async () => expect(await live.controllers()).toMatchObject([{ namespace }]), PATIENTLY);
  expect((await live.report()).source.blindSpots[0]?.problem).toContain(said);
});

test('SIGTERM ends a live whyz with its history saved and no token logged', async () => {
  const folder = temporaryFolder();
  await lab.apply(
    grant({ namespace, name: 'viewer' }, 'viewer', [allow('*', ['*'], ['get', 'list', 'watch'])], namespace),
  );
  const token = await lab.token(namespace, 'viewer');
  const kubeconfig = write(folder, 'config', config({ token }));
  const flags = [
    '--kubeconfig',
    kubeconfig,
    '-n',
    namespace,
    '--data-dir',
    join(folder, 'data'),
    '--log-level',
    'debug',
  ];
  const live = await startWhyz(flags);
  onTestFinished(async () => void (await live.stop()));
  await vi.waitFor(async () => expect(await live.controllers()).toHaveLength(1), {
    ...PATIENTLY,
    interval: 20,
  });
  const { code, stdout, stderr } = await live.stop();
  expect(code).toBe(0);
  expect(stderr).toMatch(/Stopping\.\n.*Stopped\.\n$/s);
  expect(stdout + stderr).not.toContain(token);

  const cutOff = await startWhyz(flags, { env: { HTTPS_PROXY: `127.0.0.1:${await closedPort()}` } });
  onTestFinished(async () => void (await cutOff.stop()));
  expect(await cutOff.controllers()).toMatchObject([{ namespace }]);
});
