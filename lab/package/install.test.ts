import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import manifest from '../../package.json' with { type: 'json' };
import { closedPort } from '../../server/cluster/testing/servers';
import { PROJECT_ROOT } from '../cluster/tools';
import { provide } from './requirements';

const scratch = mkdtempSync(join(tmpdir(), 'whyz-package-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

// A shell's environment: what `npm test` and vitest add would steer the installs.
const shellEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|NODE_ENV$|VITEST|GIT_|INIT_CWD$)/.test(name),
  ),
);
shellEnv.PATH = process.env
  .PATH!.split(delimiter)
  .filter((path) => !path.includes('node_modules'))
  .join(delimiter);

async function sh(cwd: string, [program, ...args]: string[], env: object = shellEnv) {
  return (await promisify(execFile)(program!, args, { cwd, env: env as NodeJS.ProcessEnv })).stdout.trim();
}

function folder(name: string) {
  mkdirSync(join(scratch, name), { recursive: true });
  return join(scratch, name);
}

const install = (cwd: string, ...args: string[]) =>
  sh(cwd, ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args]);

/** Only the installed commands and one Node: no npm, and no tool of the checkout. */
const userEnv = (bin: string, node = process.execPath) => ({
  PATH: [bin, dirname(node)].join(delimiter),
  HOME: mkdtempSync(join(scratch, 'home-')),
});

async function serve(env: object, ...flags: string[]) {
  const child = spawn('whyz', ['serve', '--port', '0', ...flags], {
    cwd: scratch,
    env: env as NodeJS.ProcessEnv,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const url = await vi.waitFor(() => {
    expect(output).toMatch(/^whyz is .* at http\S+\n/m);
    return /^whyz is .* at (\S+)/m.exec(output)![1]!;
  }, 60_000);
  const stop = async () => {
    child.kill('SIGTERM');
    return (await once(child, 'close'))[0];
  };
  return { url, stop, output: () => output };
}

async function expectWorking(bin: string, node?: string) {
  const env = userEnv(bin, node);
  const kubectl = await provide('kubectl');
  expect(await sh(scratch, ['whyz', '--version'], env)).toBe(manifest.version);
  expect(await sh(scratch, ['whyz', '--help'], env)).toMatch(/^Usage: whyz /);
  const help = await sh(scratch, [kubectl, 'whyz', 'status', '--help'], env);
  expect(help).toMatch(/^Usage: kubectl whyz status /);
  expect(help).toContain('  kubectl whyz status --json');

  const demo = await serve(env, '--demo');
  const page = await (await fetch(demo.url)).text();
  const scripts = [...page.matchAll(/<script src="([^"]+)"/g)].map(([, path]) => new URL(path!, demo.url));
  expect(scripts.length).toBeGreaterThan(0);
  for (const script of scripts)
    expect((await fetch(script)).headers.get('content-type')).toContain('javascript');
  const socket = new WebSocket(`${demo.url.replace('http', 'ws')}/api/stream`);
  const [snapshot] = await once(socket, 'message');
  expect(JSON.parse(String(snapshot)).controllers.length).toBeGreaterThan(0);
  expect(await demo.stop()).toBe(0);

  // History needs the native driver, and opens whether or not the cluster answers.
  const [kubeconfig, data] = [join(env.HOME, 'config'), join(env.HOME, 'data')];
  const clusters = [{ name: 'c', cluster: { server: `https://127.0.0.1:${await closedPort()}` } }];
  const contexts = [{ name: 'c', context: { cluster: 'c' } }];
  writeFileSync(kubeconfig, JSON.stringify({ 'current-context': 'c', clusters, contexts }));
  const live = await serve(env, '--kubeconfig', kubeconfig, '--data-dir', data);
  expect(await live.stop()).toBe(0);
  expect(live.output()).not.toMatch(/history|flag/i);
  const heads = readdirSync(data, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1').slice(0, 15));
  expect(heads).toContain('SQLite format 3');
}

describe('from npm pack', () => {
  const prefix = folder('packed');
  beforeAll(async () => {
    const tarball = await sh(PROJECT_ROOT, ['npm', 'pack', '--silent', '--pack-destination', scratch]);
    await install(scratch, '--global', '--prefix', prefix, join(scratch, tarball));
  });

  test('gives whyz and kubectl whyz', () => expectWorking(join(prefix, 'bin')));

  test('starts from the bytecode that the build saved', async () => {
    const isRejected = 'require(process.argv[1]).script.cachedDataRejected';
    const argv = [process.execPath, '-p', isRejected, join(prefix, 'bin/whyz'), '--version'];
    expect((await sh(scratch, argv)).split('\n')).toContain('false');
  });

  test('works on Node 24', async () => {
    const node = await provide('node');
    expect(await sh(scratch, ['node', '--version'], userEnv(join(prefix, 'bin'), node))).toMatch(/^v24\./);
    await expectWorking(join(prefix, 'bin'), node);
  });

  test('brings no sources or build tools, and the licences of what it bundles', () => {
    const installed = join(prefix, 'lib/node_modules/whyz');
    for (const path of ['server', 'scripts', 'node_modules/next', 'node_modules/esbuild'])
      expect(existsSync(join(installed, path)), path).toBe(false);
    const notices = (part: string) => readFileSync(join(installed, `dist/licenses/${part}.txt`), 'utf8');
    expect(notices('server')).toMatch(/^ws [\d.]+ \(MIT\)\n\nCopyright/m);
    expect(notices('ui')).toMatch(/^@mantine\/core [\d.]+ \(MIT\)/m);
  });

  test.each([
    ['server', ['ws', 'zod', '@kubernetes/client-node', ...Object.keys(manifest.dependencies)]],
    ['ui', ['react', 'recharts', '@fontsource-variable/inter']],
  ] as const)("the %s's SBOM lists what ships, and no build tool", (part, names) => {
    const path = join(prefix, `lib/node_modules/whyz/dist/licenses/${part}.cdx.json`);
    const { components } = JSON.parse(readFileSync(path, 'utf8')) as { components: Record<string, string>[] };
    const listed = Object.fromEntries(components.map(({ name, version }) => [name, version]));
    const versions: Record<string, string> = { ...manifest.dependencies, ...manifest.devDependencies };
    for (const name of names) expect(listed[name], name).toBe(versions[name]);
    expect(listed).not.toHaveProperty('esbuild');
  });
});

describe('from a git URL', () => {
  const repository = folder('repository');
  const url = `git+${pathToFileURL(repository).href}`;
  beforeAll(async () => {
    // The files as they are now, committed or not.
    const git = [
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.test',
      '-c',
      'commit.gpgsign=false',
    ];
    await sh(repository, [...git, 'init']);
    await sh(repository, [...git, '--work-tree', PROJECT_ROOT, 'add', '--all']);
    await sh(repository, [...git, 'commit', '--quiet', '--no-verify', '--message', 'Snapshot']);
    // The global install does all that one into a project does, and has a link to repair besides.
    await install(scratch, '--global', '--prefix', folder('global'), url);
  });

  test('installs globally', async () => {
    expect(existsSync(join(scratch, 'global/lib/node_modules/whyz/node_modules/next'))).toBe(false);
    await expectWorking(join(scratch, 'global/bin'));
  });
});

test.each([[[]], [['scripts']]])(
  'npm ci --omit=dev builds nothing, given the manifests and %j',
  async (more) => {
    const checkout = mkdtempSync(join(scratch, 'checkout-'));
    for (const path of ['package.json', 'package-lock.json', ...more])
      cpSync(join(PROJECT_ROOT, path), join(checkout, path), { recursive: true });
    await sh(checkout, ['npm', 'ci', '--omit=dev', '--prefer-offline', '--no-audit']);
    const has = (path: string) => existsSync(join(checkout, path));
    expect(['node_modules/libsql', 'node_modules/next', 'dist'].filter(has)).toEqual(['node_modules/libsql']);
  },
);
