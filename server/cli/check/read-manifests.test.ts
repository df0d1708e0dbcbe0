import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, expect, it } from 'vitest';
import { CommandError } from '../invocation';
import { readManifests } from './read-manifests';

const root = mkdtempSync(join(tmpdir(), 'whyz-manifests-'));
afterAll(() => rmSync(root, { recursive: true }));

const namespace = (name: string): string =>
  JSON.stringify({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

function folderOf(files: Record<string, string>): string {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

async function names(paths: string[], input: string = ''): Promise<string[]> {
  const { manifests } = await readManifests(paths, {
    env: {},
    signal: new AbortController().signal,
    isTerminal: false,
    openInput: () => Readable.from([Buffer.from(input)]),
    out: () => undefined,
    err: () => undefined,
  });
  return manifests.map(({ object }) => object.metadata.name);
}

it('reads folders in order, without hidden folders and other files, and then standard input', async () => {
  const folder = folderOf({
    'c.json': namespace('c'),
    'a.yml': namespace('a'),
    'b/deep.yaml': namespace('b'),
    'empty.yaml': '',
    '.github/ci.yaml': '{',
    'README.md': '{',
  });
  expect(await names([folder, '-'], namespace('piped'))).toEqual(['a', 'b', 'c', 'piped']);
});

it.each([
  [{ 'loom/Chart.yaml': 'name: loom' }, /loom is a Helm chart; render it first/],
  [{ 'kustomization.yaml': 'resources: []' }, /is a kustomization; render it first/],
  [{ 'values.yaml': 'replicas: 1' }, /^There is no Kubernetes object in /],
  [{ 'a.yaml': 'a: 1\nb: c: d' }, /^Cannot read .*a\.yaml, line 2: /],
])('refuses the folder %j', async (files, expected) => {
  const reading = names([folderOf(files)]);
  await expect(reading).rejects.toThrow(expected);
  await expect(reading).rejects.toBeInstanceOf(CommandError);
});

it('refuses an empty pipe even beside other files, and a missing file', async () => {
  await expect(names([folderOf({ 'a.yaml': namespace('a') }), '-'])).rejects.toThrow('in standard input');
  await expect(names([join(root, 'none.yaml')])).rejects.toThrow('none.yaml: no such file.');
});
