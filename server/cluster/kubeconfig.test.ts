import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { createClient } from './client';
import { ConfigError } from './errors';
import { loadCluster } from './kubeconfig';
import { API_CERTIFICATE, NEVER_ABORTED, startApi, temporaryFolder } from './testing/servers';

let folder: string;
beforeEach(() => void (folder = temporaryFolder()));

function write(name: string, content: string | object) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : stringify(content));
  return path;
}

function config(name: string, cluster: object = {}, user: object = { token: 'hunter2' }) {
  return {
    'current-context': name,
    contexts: [{ name, context: { cluster: 'main', user: 'me' } }],
    clusters: [{ name: 'main', cluster: { server: `https://${name}.test`, ...cluster } }],
    users: [{ name: 'me', user }],
  };
}

describe('finding the cluster', () => {
  test('gives null when nothing is configured', () => {
    expect(loadCluster({ env: { HOME: folder, KUBECONFIG: '' } })).toBeNull();
  });

  test('prefers the flag, then KUBECONFIG, then the home folder, then the pod', () => {
    write('account/token', 'token');
    write('account/ca.crt', API_CERTIFICATE.cert);
    write('.kube/config', config('home'));
    const pod = { KUBERNETES_SERVICE_HOST: 'fd00::1', KUBERNETES_SERVICE_PORT: '6443' };
    const home = { ...pod, HOME: folder };
    const listed = { ...home, KUBECONFIG: write('listed', config('listed')) };
    const load = (env: NodeJS.ProcessEnv, kubeconfig?: string) =>
      loadCluster({ env, kubeconfig, serviceAccountDir: join(folder, 'account') });

    expect(load(listed, write('flag', config('flag')))?.name).toBe('flag');
    expect(load(listed)?.name).toBe('listed');
    expect(load(home)).toMatchObject({ name: 'home', inCluster: false });
    expect(load(pod)).toMatchObject({ server: 'https://[fd00::1]:6443', inCluster: true });
  });

  test('merges several files, the first winning, and skips absent ones', () => {
    const paths = [
      join(folder, 'absent'),
      write('empty', ''),
      write('a', config('a')),
      write('b', config('b')),
    ];
    const env = { KUBECONFIG: paths.join(delimiter) };
    expect(loadCluster({ env })?.name).toBe('a');
    expect(loadCluster({ env, context: 'b' })).toMatchObject({ name: 'b', server: 'https://a.test' });
  });

  test('reads relative paths from the folder of the file that names them', async () => {
    const api = await startApi((request, response) =>
      response.end(JSON.stringify(request.headers.authorization)),
    );
    write('team/ca.crt', API_CERTIFICATE.cert);
    write('team/token', 'from-file\n');
    const cluster = { server: api.url, 'certificate-authority': 'ca.crt', 'tls-server-name': 'api.test' };
    const paths = [write('empty', ''), write('team/config', config('a', cluster, { tokenFile: './token' }))];
    const client = createClient(loadCluster({ env: { KUBECONFIG: paths.join(delimiter) } })!);
    expect(await client.json({ path: '/', signal: NEVER_ABORTED })).toBe('Bearer from-file');
  });

  test('keeps passwords in URLs out of the address', () => {
    const cluster = {
      server: 'https://me:hunter2@a.test',
      'proxy-url': 'socks5://me:hunter2@proxy.test:1080',
    };
    const connection = loadCluster({ env: {}, kubeconfig: write('config', config('a', cluster)) });
    expect(connection?.address).toBe('https://a.test (through the proxy proxy.test:1080)');
  });
});

describe('a wrong configuration', () => {
  test.each<[string | object, RegExp]>([
    ['users:\n  token: "hunter2\n', /is not valid YAML \(line \d\)/],
    ['users: *hunter2', /is not valid YAML/],
    ['hunter2', /is not a kubeconfig/],
    ['', /has no current context; it defines none/],
    [config('a', {}, { token: ['hunter2'] }), /wrong value at users\.0\.user\.token/],
    [{ ...config('a'), 'current-context': '' }, /no current context, so pass --context; it has a\./],
    [{ ...config('a'), 'current-context': 'b' }, /no context "b"; it has a\./],
    [{ ...config('a'), clusters: null }, /the cluster "main", which is not defined/],
    [{ ...config('a'), users: [] }, /the user "me", which is not defined/],
    [config('a', { server: '' }), /no valid server address/],
    [config('a', { server: 'ftp://me:hunter2@a.test' }), /no valid server address/],
    [config('a', { 'proxy-url': 'hunter2' }), /no valid proxy-url/],
    [config('a', { 'certificate-authority': 'absent' }), /certificate authority .*absent: it does not exist/],
    [config('a', {}, { tokenFile: 'absent' }), /token file .*absent: it does not exist/],
  ])('gets one message without the credential (%#)', (content, message) => {
    const load = () => loadCluster({ env: {}, kubeconfig: write('config', content) });
    expect(load).toThrow(ConfigError);
    expect(load).toThrow(message);
    expect(load).not.toThrow(/hunter2|\n/);
  });

  test('is never taken for no configuration', () => {
    const absent = join(folder, 'absent');
    expect(() => loadCluster({ env: {}, kubeconfig: absent })).toThrow('it does not exist');
    expect(() => loadCluster({ env: {}, kubeconfig: folder })).toThrow('it is a folder');
    expect(() => loadCluster({ env: { KUBECONFIG: absent } })).toThrow('it does not exist');
    expect(() => loadCluster({ env: {}, context: 'prod' })).toThrow('no kubeconfig');
  });
});
