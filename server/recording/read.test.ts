import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { sampleRecording, startsAt, workloadAt } from '../testing/sample-recording';
import { narrowTo } from './narrow';
import { readRecording } from './read';
import { writeRecording } from './write';

const folder = mkdtempSync(join(tmpdir(), 'whyz-recording-'));
const path = join(folder, 'test.whyz');
afterAll(() => rmSync(folder, { recursive: true }));

const header = { format: 'whyz-recording', version: 1, ...sampleRecording().header };
const packed = (...lines: unknown[]) =>
  gzipSync(lines.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\n`).join(''));

describe('a recording', () => {
  it('reads back as it was written', async () => {
    await writeRecording(path, sampleRecording());
    expect(await readRecording(path)).toEqual({ ...sampleRecording(), truncated: false });
  });

  it.each([
    ['plain text', Buffer.from('hello'), 'is not a whyz recording'],
    ['an empty file', Buffer.alloc(0), 'is not a whyz recording'],
    ['other gzipped JSON', packed({ kind: 'Pod' }), 'is not a whyz recording'],
    ['a newer version', packed({ format: header.format, version: 2 }), 'is a version 2 recording'],
    ['times out of order', packed({ ...header, endsAt: 0 }), 'damaged header: times out of order'],
    ['a line that is not JSON', packed(header, '{oops'), 'line 2: it is not JSON'],
    ['a wrong field', packed(header, { type: 'connected', at: 1, cluster: 7 }), 'line 2: cluster'],
    [
      'a wrong checksum',
      Buffer.concat([packed(header).subarray(0, -8), Buffer.alloc(8)]),
      'cannot be unpacked',
    ],
    ['half a header', packed(header).subarray(0, 30), 'cut short before its header ends'],
  ])('is refused for %s', async (_name, content, message) => {
    writeFileSync(path, content);
    await expect(readRecording(path)).rejects.toThrow(message);
  });

  it('says why a path cannot be read', async () => {
    await expect(readRecording(join(folder, 'absent'))).rejects.toThrow('no such file');
    await expect(readRecording(folder)).rejects.toThrow('it is not a file');
  });

  it('stops unpacking at the limit', async () => {
    writeFileSync(path, packed(header, ' '.repeat(2 ** 21)));
    await expect(readRecording(path, 2 ** 20)).rejects.toThrow('may unpack to 1 MiB at most');
  });

  it('plays as far as it goes when it is cut short, and names the loss', async () => {
    const observations = Array.from({ length: 500 }, (_, n) =>
      workloadAt(startsAt + n, 'db', `operator-${n}`),
    );
    await writeRecording(path, { header, observations });
    const whole = readFileSync(path);
    writeFileSync(path, whole.subarray(0, whole.length / 2));

    const read = await readRecording(path);
    const [notice, ...kept] = read.observations;
    expect(read.truncated).toBe(true);
    expect(notice).toMatchObject({ type: 'blind-spot', spot: { problem: 'The recording is cut short' } });
    expect(kept.length).toBeGreaterThan(100);
    expect(kept).toEqual(observations.slice(0, kept.length));
    expect(read.header).toMatchObject({ endsAt: kept.at(-1)?.at, opensAt: kept.at(-1)?.at });
  });

  it('keeps what is cluster-wide when narrowed to a namespace', () => {
    const types = narrowTo(sampleRecording(), ['net']).observations.map(({ type }) => type);
    expect(types).toEqual(['connected', 'surveyed']);
    expect(narrowTo(sampleRecording(), ['db'])).toEqual(sampleRecording());
  });
});
