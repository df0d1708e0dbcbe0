import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { writeRecording } from '../recording/write';
import { sampleRecording, startsAt, workloadAt } from '../testing/sample-recording';

const home = mkdtempSync(join(tmpdir(), 'whyz-main-'));
afterAll(() => rmSync(home, { recursive: true }));

const replay = join(home, 'large.whyz');
const { header, observations } = sampleRecording();
const many = Array.from({ length: 1000 }, (_, n) => workloadAt(startsAt, 'db', `operator-${n}`));
await writeRecording(replay, { header, observations: [...many, ...observations] });

function whyz(...args: string[]) {
  const main = fileURLToPath(new URL('./main.ts', import.meta.url));
  const child = spawn(process.execPath, ['--import', 'tsx', main, ...args, '--replay', replay], {
    env: { HOME: home, NODE_ENV: 'test' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, code: once(child, 'close').then(([code]) => code), err: text(child.stderr) };
}

describe('the process', () => {
  it('writes all of a large answer to a pipe', async () => {
    const { child, code } = whyz('status', '--json');
    expect(JSON.parse(await text(child.stdout)).controllers).toHaveLength(1001);
    expect(await code).toBe(1);
  });

  it('is quiet, and keeps its exit code, when the reader leaves early', async () => {
    const { child, code, err } = whyz('status', '--json');
    child.stdout.once('data', () => child.stdout.destroy());
    expect({ code: await code, err: await err }).toEqual({ code: 1, err: '' });
  });

  it('says 1001 to viewers on SIGTERM, and waits for no stuck client', async () => {
    const { child, code } = whyz('serve', '--port', '0');
    const url = new URL(/http\S+/.exec(String(await once(child.stdout, 'data')))![0]);
    const halfSent = connect(Number(url.port), url.hostname).on('error', () => undefined);
    halfSent.write('GET / HTTP/1.1\r\n');
    const [viewer, asleep] = [1, 2].map(() => new WebSocket(`ws://${url.host}/api/stream`));
    onTestFinished(() => asleep.terminate());
    await Promise.all([once(viewer, 'message'), once(asleep, 'message')]);
    asleep.pause();

    child.kill('SIGTERM');
    expect((await once(viewer, 'close'))[0]).toBe(1001);
    await expect(fetch(url)).rejects.toThrow();
    expect(await code).toBe(0);
  });

  it.each(['SIGINT', 'SIGTERM'] as const)('stops serving on %s', async (signal) => {
    const { child, code } = whyz('serve', '--port', '0');
    child.stdout.once('data', () => child.kill(signal));
    expect(await code).toBe(0);
  });
});
