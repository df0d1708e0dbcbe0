import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { afterAll, expect, it } from 'vitest';
import { runtimeForms } from '../../../lib/import/text/testing/forms';
import { samples } from '../../../lib/import/text/testing/samples';
import type { Invocation } from '../invocation';
import { run } from '../run';
import { openRecording } from '../source';

const folder = mkdtempSync(join(tmpdir(), 'whyz-explain-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function whyz(args: string[], input: string[] = [], changes: Partial<Invocation> = {}) {
  const written = { out: '', err: '' };
  const code = await run(['explain', ...args], {
    env: {},
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([Buffer.from(input.join('\n'))]),
    out: (text) => (written.out += text),
    err: (text) => (written.err += text),
    ...changes,
  });
  return { code, ...written };
}

it('prints the cause, its proof, the timeline and the link to the manual', async () => {
  const path = join(folder, 'loom.log');
  writeFileSync(path, runtimeForms.timestamps(samples['rbac-denied']).join('\n'));
  const { code, out } = await whyz([path]);
  expect(code).toBe(0);
  const text = out.replace(/\s+/g, ' ');
  for (const part of [
    'FAILING',
    'Evidence - log line 2:',
    'Timeline - +0 s line 1',
    'Gap - The longest is 1 s',
    'Next -',
  ])
    expect(text).toContain(part);
  expect(text).toMatch(/Manual - docs\/causes\.md#rbac-denied $/);
});

it('reads a folder without following its links, and replays it', async () => {
  const bundle = join(folder, 'bundle');
  const logs = join(bundle, 'cluster-resources/pods/logs/textile/loom-0');
  mkdirSync(logs, { recursive: true });
  writeFileSync(join(logs, 'manager.log'), runtimeForms.timestamps(samples['rbac-denied']).join('\n'));
  writeFileSync(join(folder, 'outside.log'), samples.panic.join('\n'));
  symlinkSync(join(folder, 'outside.log'), join(logs, 'proxy.log'));
  const { out } = await whyz([bundle]);
  expect(out).toContain('FAILING textile/Pod/loom-0');
  expect(out).not.toContain('panic');

  const invocation = { signal: new AbortController().signal } as Invocation;
  const { recording } = await openRecording({ replay: bundle }, invocation);
  expect(recording.observations.map(({ type }) => type)).toEqual(['snapshot', 'workload', 'pod', 'log']);
});

it('says what else to give it when the text shows no failure', async () => {
  const { out } = await whyz(['-'], ['level=info msg="hello"']);
  expect(out).toMatch(/no sign of a failure\n {2}Next[^]*kubectl logs POD --previous/);
});

it.each(Object.entries(samples))('fits its answer for %s into 80 columns', async (_, lines) => {
  const { out } = await whyz(['-'], runtimeForms.timestamps(lines));
  expect(out.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

it.each([
  [{}, true],
  [{ NO_COLOR: '1' }, false],
])('on a terminal with %j has colour: %s', async (env, coloured) => {
  const { out } = await whyz(['-'], samples.panic, { isTerminal: true, env });
  expect(out.includes('\u001b[')).toBe(coloured);
});

it('reads standard input, and prints JSON', async () => {
  const causes = async (lines: string[]) => JSON.parse((await whyz(['--json', '-'], lines)).out).controllers;
  expect(await causes(samples.panic)).toMatchObject([{ name: null, cause: { id: 'panic' } }]);
  expect(await causes(samples.none)).toMatchObject([{ cause: null }]);
});

it.each([[[]], [['--json']]])('lets no control character through with %j', async (flags) => {
  const line = '{"level":"fatal","msg":"snapped \\u001b[2J\\u009b1m\\u202e\\u0007 here"}\x1b]0;title\x07';
  const { out } = await whyz([...flags, '-'], [line]);
  expect(out).toContain('snapped');
  expect(out).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
});

it.each([
  [[join(folder, 'absent.log')], 'absent.log: no such file.'],
  [[mkdtempSync(join(folder, 'empty-'))], ': it holds no log and no object.'],
  [['-'], 'Cannot read standard input: it is empty.'],
  [[], 'missing required argument'],
  [['-', '--first-work', ' '], '--first-work needs'],
])('exits 2 with one message for %j', async (args, message) => {
  const { code, out, err } = await whyz(args);
  expect({ code, out }).toEqual({ code: 2, out: '' });
  expect(err.trimEnd().split('\n')).toEqual([expect.stringContaining(message)]);
});

it('stops on a signal while it waits for input', async () => {
  const stopping = new AbortController();
  const openInput = () => {
    setImmediate(() => stopping.abort('SIGINT'));
    return new PassThrough();
  };
  expect(await whyz(['-'], [], { signal: stopping.signal, openInput })).toEqual({
    code: 130,
    out: '',
    err: '',
  });
});
