import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { writeRecording } from '../recording/write';
import { sampleRecording, startsAt } from '../testing/sample-recording';
import type { Invocation } from './invocation';
import { run } from './run';

const home = mkdtempSync(join(tmpdir(), 'whyz-cli-'));
afterAll(() => rmSync(home, { recursive: true }));

async function takePort(port = 0) {
  const server = createServer();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

const closed = await takePort();
await once(closed.server.close(), 'close');
const [kubeconfig, garbage, replay] = [
  join(home, 'closed.yaml'),
  join(home, 'garbage'),
  join(home, 'sample.whyz'),
];
writeFileSync(
  kubeconfig,
  JSON.stringify({
    'current-context': 'closed',
    contexts: [{ name: 'closed', context: { cluster: 'closed', user: 'me' } }],
    clusters: [{ name: 'closed', cluster: { server: `https://127.0.0.1:${closed.port}` } }],
    users: [{ name: 'me', user: { token: 'made-up' } }],
  }),
);
writeFileSync(garbage, '{ not: [yaml');
await writeRecording(replay, sampleRecording());

function start(args: string[], changes: Partial<Invocation> = {}) {
  const stopping = new AbortController();
  const output = { out: '', err: '' };
  const ended = run(args, {
    env: { HOME: home } as unknown as NodeJS.ProcessEnv,
    signal: stopping.signal,
    isTerminal: false,
    openInput: () => Readable.from([]),
    out: (text) => void (output.out += text),
    err: (text) => void (output.err += text),
    ...changes,
  }).then((code) => ({ code, ...output }));
  onTestFinished(() => stopping.abort('SIGTERM'));
  return { output, ended, stop: () => stopping.abort('SIGTERM') };
}

async function serving(args: string[]) {
  const whyz = start(args);
  await expect.poll(() => whyz.output.out, { timeout: 20_000 }).toContain('http://');
  return { ...whyz, url: /http:\S+/.exec(whyz.output.out)![0] };
}

describe('a wrong call', () => {
  it.each([
    [['--prot', '1'], "unknown option '--prot'"],
    [['stauts'], '"stauts" is not a command'],
    [['-n', 'db', 'status'], 'The command comes before its flags'],
    [['--port', '70000'], 'from 0 to 65535'],
    [['--host', '0.0.0.0'], 'let everyone in) with --auth'],
    [['--host', '0.0.0.0:80'], 'no port'],
    [['--auth', 'basic'], 'kubernetes, proxy'],
    [['--auth', 'proxy'], 'needs --trusted-proxy'],
    [['--auth', 'kubernetes'], 'none is configured'],
    [['--auth', 'kubernetes', '--demo'], 'a recording has none'],
    [['--trusted-proxy', '10.0.0.0/33'], 'an address or a range'],
    [['--proxy-user-header', 'X-User'], 'only for sign-in by proxy'],
    [['--allowed-host', 'https://whyz.example'], 'no scheme'],
    [['--base-path', 'whyz'], 'such as /whyz'],
    [['--base-path', '/a/../b'], 'such as /whyz'],
    [['--base-path', '/a"b'], 'such as /whyz'],
    [['--reach', 'ssh'], 'pod-ip, proxy, port-forward'],
    [['--demo', '--replay', replay], 'cannot be used with'],
    [['status', '--demo', '--context', 'a'], 'cannot be used with'],
    [['status', '-n', 'a,b'], 'Repeat -n'],
    [['status', '--kubeconfig', ''], 'It is empty'],
    [['status', 'a', 'b'], 'too many arguments'],
    [['status', 'svc/a'], '"svc" is not a kind'],
    [['status', 'db/deploy/a'], 'is not KIND/NAME'],
    [['status'], 'whyz status --demo'],
    [['--context', 'prod'], '"prod"'],
    [['--kubeconfig', join(home, 'absent')], 'absent'],
    [['--kubeconfig', garbage], garbage],
    [['--kubeconfig', kubeconfig, '--context', 'prod'], 'no context "prod"'],
    [['--kubeconfig', kubeconfig, '--metrics-token-file', join(home, 'absent')], 'no such file'],
    [['status', '--kubeconfig', kubeconfig], 'refused'],
    [['--replay', garbage], 'not a whyz recording'],
    [['status', 'deploy/absent', '--replay', replay], 'no Deployment named "absent"'],
    [['status', 'deploy/db-operator', '-n', 'net', '--replay', replay], 'in net'],
  ])('%j exits 2 with one line', async (args, message) => {
    const { code, out, err } = await start(args).ended;
    expect(err).toContain(message);
    expect(err).toMatch(/^whyz: .+\n$/);
    expect({ code, out }).toEqual({ code: 2, out: '' });
  });
});

const tooWide = (text: string) => text.split('\n').filter((line) => line.length > 80);

it.each([[[]], [['serve']], [['status']], [['incidents']], [['wait']], [['explain']], [['export']]])(
  'the help of %j has examples, and fits 80 columns under the longer name',
  async (command) => {
    const { code, out } = await start([...command, '--help'], { calledAs: 'kubectl whyz' }).ended;
    expect(out).toMatch(new RegExp(`Examples:\\n.*kubectl whyz ${command.join('')}`));
    expect({ code, tooWide: tooWide(out) }).toEqual({ code: 0, tooWide: [] });
  },
);

it.each([
  [['status', `deploy/${'long-'.repeat(12)}name`, '--replay', replay], 'There is no Deployment'],
  [['serve', '--host', '0.0.0.0'], 'is not loopback'],
  [['export', '--replay', replay, '-o', join(home, `${'long-'.repeat(20)}.whyz`)], 'Wrote'],
])('on a terminal, the message of %j is wrapped', async (args, message) => {
  const { out, err } = await start(args, { isTerminal: true, isErrorTerminal: true }).ended;
  expect(out + err).toContain(message);
  expect((out + err).length).toBeGreaterThan(81);
  expect(tooWide(out + err)).toEqual([]);
});

describe('status', () => {
  it('answers as of the end of a recording, says so, and exits 1 for a failure', async () => {
    const { code, out } = await start(['status', '--replay', replay]).ended;
    expect(out).toContain('prod-eu: 1 failing\nThis is a recording, as of 2026-01-01T03:01:00Z.');
    expect(code).toBe(1);
  });

  it('prints JSON', async () => {
    const { out } = await start(['status', 'deploy/db-operator', '--json', '--replay', replay]).ended;
    const controllers = [{ name: 'db-operator', verdict: 'failing', cause: { id: 'oom-killed' } }];
    expect(JSON.parse(out)).toMatchObject({ schemaVersion: 1, now: startsAt + 60_000, controllers });
  });

  it('exits 0 when none is failing', async () => {
    expect((await start(['status', '-n', 'net', '--replay', replay]).ended).code).toBe(0);
  });

  it.each([
    [true, {}, true],
    [true, { NO_COLOR: '1' }, false],
    [true, { TERM: 'dumb' }, false],
    [false, {}, false],
  ])('with terminal %s and %j has colour: %s', async (isTerminal, env, coloured) => {
    const { out } = await start(['status', '--replay', replay], { isTerminal, env: env as NodeJS.ProcessEnv })
      .ended;
    expect(out.includes('\u001b[')).toBe(coloured);
  });
});

describe('serve', () => {
  it('keeps serving an unreachable cluster, never the demo, and stops cleanly', async () => {
    const { url, output, stop, ended } = await serving(['--kubeconfig', kubeconfig, '--port', '0']);
    await expect.poll(() => output.err, { timeout: 20_000 }).toContain('Still trying.');
    const report = await (await fetch(`${url}/api/controllers`)).json();
    expect(report).toMatchObject({ controllers: [], source: { connection: 'unreachable', recording: null } });
    stop();
    expect((await ended).code).toBe(0);
  });

  it('refuses a port that was named and is taken', async () => {
    const { server, port } = await takePort();
    onTestFinished(() => void server.close());
    const { code, err } = await start(['--replay', replay, '--port', String(port)]).ended;
    expect({ code, err }).toEqual({ code: 2, err: expect.stringContaining('the port is in use') });
  });

  it('takes a free port when the default one is taken', async () => {
    await serving(['--replay', replay]);
    const { url, output } = await serving(['--replay', replay]);
    expect(output.err).toContain('Port 7333 is in use');
    expect(url).not.toMatch(/:7333$/);
  });
});

it.each([
  [{}, "lasts over an hour and opens another whyz's /metrics"],
  [{ exp: Date.now() / 1000 + 600 }, "which opens another whyz's /metrics"],
  [{ exp: Date.now() / 1000 + 600, aud: ['api', 'whyz/shown-to-pods'] }, undefined],
])('a metrics token with the claims %j is warned of: %s', async (claims, risk) => {
  const file = join(home, 'metrics.token');
  writeFileSync(file, `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.signature`);
  const { err } = await start(['status', '--kubeconfig', kubeconfig, '--metrics-token-file', file]).ended;
  expect(/Pods are shown.*/.exec(err)?.[0]).toEqual(risk && expect.stringContaining(risk));
});
