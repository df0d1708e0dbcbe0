import { BlobWriter, TextReader, ZipWriter } from '@zip.js/zip.js';
import { packTar } from 'modern-tar';
import { describe, expect, it } from 'vitest';
import { explain } from '../../explain/explain';
import type { SavedFile } from '../saved';
import { gzip, pod, runtimeForms } from '../text/testing/forms';
import { samples } from '../text/testing/samples';
import { Budget, bundleLimits } from './budget';
import { chunksIn, type Entry } from './entry';
import { readFolder, readInput } from './read-bundle';

type Files = Record<string, string | Uint8Array>;

const other = 'dyer-5b6c7d8f9-t7w2z';
const uid = '0b1c2d3e-aaaa-bbbb-cccc-111122223333';
const [denied = '', panic = ''] = [samples['rbac-denied'], samples.panic].map((lines) => lines.join('\n'));
const both = ['textile/dyer panic', 'textile/loom rbac-denied'];

function entryOf(path: string, content: string | Uint8Array): Entry {
  const blob = new Blob([typeof content === 'string' ? content : new Uint8Array(content)]);
  return { path, size: blob.size, open: () => chunksIn(blob.stream()) };
}

const entriesOf = (files: Files): Entry[] =>
  Object.entries(files).map(([path, content]) => entryOf(path, content));

function tarOf(files: Files): Promise<Uint8Array<ArrayBuffer>> {
  return packTar(
    Object.entries(files).map(([name, content]) => {
      const body = typeof content === 'string' ? new TextEncoder().encode(content) : content;
      return { header: { name, size: body.length }, body };
    }),
  );
}

async function zipOf(files: Files): Promise<Uint8Array> {
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false });
  for (const [name, content] of Object.entries(files))
    await writer.add(
      name,
      typeof content === 'string' ? new TextReader(content) : new Blob([new Uint8Array(content)]).stream(),
    );
  return new Uint8Array(await (await writer.close()).arrayBuffer());
}

function causesIn(files: SavedFile[]): string[] {
  return explain(files)
    .explanation.controllers.map(({ namespace, name, cause }) => `${namespace}/${name} ${cause?.id}`)
    .sort();
}

const marked = (name: string, log: string): string =>
  `==== START logs for container manager of pod textile/${name} ====\n${log}==== END logs for container manager of pod textile/${name} ====\n`;

const layouts = {
  troubleshoot: (name) => `cluster-resources/pods/logs/textile/${name}/manager-previous.log`,
  'must-gather': (name) => `image/namespaces/textile/pods/${name}/manager/manager/logs/current.log`,
  '/var/log/pods': (name) => `textile_${name}_${uid}/manager/3.log`,
  '/var/log/containers': (name) => `${name}_textile_manager-${'ab'.repeat(32)}.log`,
} satisfies Record<string, (name: string) => string>;

/** Enough that does not compress to take an archive past its first reads. */
const noise = crypto.getRandomValues(new Uint8Array(60_000));
const bundle: Files = {
  'a/core.bin': noise,
  'a/empty.log': '',
  [layouts.troubleshoot(pod)]: denied,
  'cluster-resources/nodes.json': noise,
  'host/kubelet.log': panic,
  [layouts.troubleshoot(other)]: panic,
};

describe('a log belongs to the pod that is named', () => {
  it.each(Object.entries(layouts))('by its path in %s', async (_, pathOf) => {
    const files = await readFolder('saved', entriesOf({ [pathOf(pod)]: denied, [pathOf(other)]: panic }));
    expect(causesIn(files)).toEqual(both);
  });

  it('by the markers of a dump, even after a last line with no end', async () => {
    expect(
      causesIn(await readInput(entryOf('dump', marked(pod, denied) + marked(other, `${panic}\n`)))),
    ).toEqual(both);
  });

  it('in its own namespace', async () => {
    const path = layouts.troubleshoot(pod);
    const files = await readFolder(
      'saved',
      entriesOf({ [path]: denied, [path.replace('textile', 'paper')]: panic }),
    );
    expect(causesIn(files)).toEqual(['paper/loom panic', 'textile/loom rbac-denied']);
  });
});

describe.each<[string, (files: Files) => Promise<Uint8Array>]>([
  ['tar', tarOf],
  ['tar.gz', async (files) => gzip(await tarOf(files))],
  ['zip', zipOf],
  ['tar.gz in a zip', async (files) => zipOf({ 'inner.tgz': await gzip(await tarOf(files)) })],
  ['zip in a tar', async (files) => tarOf({ 'inner.zip': await zipOf(files) })],
])('a %s', (_, pack) => {
  it('is read past files that are empty, binary or no pod’s', async () => {
    const files = await readInput(entryOf('saved', await pack(bundle)));
    expect(causesIn(files)).toEqual(both);
    expect(files.flatMap(({ notes }) => notes)).toEqual([
      expect.stringContaining('core.bin: it is binary'),
      expect.stringContaining('left out 1 file'),
    ]);
  });
});

it('reads an archive as far as it goes', async () => {
  const whole = await gzip(
    await tarOf({ [layouts.troubleshoot(pod)]: denied, 'cluster-resources/nodes.json': noise }),
  );
  const files = await readInput(entryOf('saved', whole.subarray(0, whole.length / 2)));
  expect(causesIn(files)).toEqual(['textile/loom rbac-denied']);
  expect(files.flatMap(({ notes }) => notes)).toEqual([expect.stringContaining('cut short')]);
});

it('leaves out a run that a container got over long ago, and the events of a pod that is gone', async () => {
  const path = layouts['/var/log/pods'](pod);
  const event = {
    involvedObject: { kind: 'Pod', namespace: 'textile', name: other },
    type: 'Warning',
    reason: 'BackOff',
    message: 'Back-off restarting failed container',
  };
  const listed = {
    metadata: { name: 'spool', namespace: 'textile', creationTimestamp: '2025-03-01T00:00:00Z' },
    status: {},
  };
  const files = await readFolder(
    'saved',
    entriesOf({
      [path]: runtimeForms.cri(samples.panic).join('\n'),
      [path.replace('3.log', '4.log')]: '2025-03-09T00:00:00.000000001Z stdout F level=info msg=hello',
      'events.json': JSON.stringify({ apiVersion: 'v1', kind: 'EventList', items: [event] }),
      'pods.json': JSON.stringify({ apiVersion: 'v1', kind: 'PodList', items: [listed] }),
    }),
  );
  expect(causesIn(files)).toEqual(['textile/loom undefined', 'textile/spool undefined']);
});

it.each([
  [{ entries: 2 }, 'more than 2 files'],
  [{ bytes: 1000 }, 'unpacks to more than'],
  [{ folderDepth: 3 }, 'more than 3 deep'],
])('refuses a bundle past %j', async (limit, cause) => {
  const budget = new Budget('saved', { ...bundleLimits, ...limit });
  await expect(readFolder('saved', entriesOf(bundle), undefined, budget)).rejects.toThrow(cause);
});

it('counts what a compressed file unpacks to', async () => {
  const files = { 'a.log.gz': await gzip(new TextEncoder().encode('weft\n'.repeat(5000))) };
  const budget = new Budget('saved', { ...bundleLimits, bytes: 10_000 });
  await expect(readFolder('saved', entriesOf(files), undefined, budget)).rejects.toThrow(
    'unpacks to more than',
  );
});

it('refuses archives that are nested too deep', async () => {
  let archive = await tarOf(bundle);
  for (let depth = 0; depth < bundleLimits.archiveDepth; depth++) archive = await tarOf({ inner: archive });
  await expect(readInput(entryOf('saved', archive))).rejects.toThrow('nested more than 3 deep');
});
