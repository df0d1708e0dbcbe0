import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../cluster/testing/servers';
import { HistoryWriter } from '../history/writer';
import { databasePath } from '../history/data-dir';
import { readRecording } from '../recording/read';
import { writeRecording } from '../recording/write';
import { sampleRecording, startsAt, workloadAt } from '../testing/sample-recording';
import { run } from './run';

async function whyz(...args: string[]) {
  let said = '';
  const say = (text: string) => void (said += text);
  const code = await run(args, {
    env: {} as NodeJS.ProcessEnv,
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([]),
    out: say,
    err: say,
  });
  return { code, said };
}

async function setUp() {
  const folder = temporaryFolder();
  const [source, output] = [join(folder, 'source.whyz'), join(folder, 'out.whyz')];
  const recording = sampleRecording();
  recording.observations.push(workloadAt(startsAt, 'net', 'other'));
  await writeRecording(source, recording);
  return { folder, output, flags: ['--replay', source, '-o', output] };
}

it('writes one workload, and replaces a file only when forced', async () => {
  const { folder, output, flags } = await setUp();
  writeFileSync(output, 'mine');
  expect(await whyz('export', ...flags)).toEqual({ code: 2, said: expect.stringContaining('--force') });
  expect(readFileSync(output, 'utf8')).toBe('mine');
  expect((await whyz('export', 'deploy/db-operator', '--force', ...flags)).code).toBe(0);
  expect((await readRecording(output)).observations).toEqual(sampleRecording().observations);
  expect(readdirSync(folder).sort()).toEqual(['out.whyz', 'source.whyz']);
});

it('leaves no file when there is no such workload or folder', async () => {
  const { folder, flags } = await setUp();
  expect(await whyz('export', 'ds/absent', ...flags)).toEqual({
    code: 2,
    said: expect.stringContaining('"absent"'),
  });
  expect((await whyz('export', ...flags, '-o', join(folder, 'a/b'))).said).toContain('no such folder');
  expect(readdirSync(folder)).toEqual(['source.whyz']);
});

it('exports the stored history of a cluster that does not answer', async () => {
  const { folder, output } = await setUp();
  const listener = createServer((socket) => socket.destroy());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const server = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const kubeconfig = join(folder, 'kubeconfig');
  const contexts = [{ name: 'renamed', context: { cluster: 'c' } }];
  const clusters = [{ name: 'c', cluster: { server } }];
  writeFileSync(kubeconfig, JSON.stringify({ 'current-context': 'renamed', contexts, clusters }));
  const path = databasePath(folder, { server });
  const writer = await HistoryWriter.start({ path, cluster: 'first', namespaces: [], warn: expect.fail });
  for (const each of sampleRecording().observations) writer.feed.apply({ ...each, at: Date.now() });
  await writer.close();

  const outcome = await whyz('export', '--kubeconfig', kubeconfig, '--data-dir', folder, '-o', output);
  listener.close();
  expect(outcome).toEqual({ code: 0, said: expect.stringContaining('what was known before') });
  expect(JSON.stringify(await readRecording(output))).toContain('loading the inventory');
});
