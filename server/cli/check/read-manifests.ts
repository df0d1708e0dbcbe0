import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { renderChart, renderKustomization } from '../../../lib/import/manifests/mistake';
import { readManifestFile, type ReadManifests } from '../../../lib/import/manifests/read-file';
import { UnreadableInput } from '../../../lib/import/saved';
import { listOf } from '../../../lib/text/format';
import { reasonOf } from '../../system/errors';
import { CommandError, type Invocation } from '../invocation';

const manifestName = /\.(?:ya?ml|json)$/i;
const kustomizationName = /^(?:kustomization\.ya?ml|Kustomization)$/;

function nameOf(path: string): string {
  return path === '-' ? 'standard input' : path;
}

/** Templates and patches would be misread as whole objects. */
function refuseUnrendered(path: string, names: string[]): void {
  if (names.includes('Chart.yaml')) throw new CommandError(`${path} is a Helm chart; ${renderChart}.`);
  if (names.some((name) => kustomizationName.test(name)))
    throw new CommandError(`${path} is a kustomization; ${renderKustomization}.`);
}

/** Links to folders are not followed, as with kubectl. */
async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  refuseUnrendered(
    folder,
    entries.map(({ name }) => name),
  );
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.')) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(...(await naming(path, filesUnder(path))));
    else if (manifestName.test(entry.name)) files.push(path);
  }
  return files;
}

async function filesAt(path: string): Promise<string[]> {
  if (path === '-') return [path];
  if ((await stat(path)).isDirectory()) return filesUnder(path);
  refuseUnrendered(path, [basename(path)]);
  return [path];
}

async function readFile(path: string, { signal, openInput }: Invocation): Promise<ReadManifests> {
  const stream: Readable = addAbortSignal(signal, path === '-' ? openInput() : createReadStream(path));
  try {
    return await readManifestFile(nameOf(path), stream);
  } finally {
    stream.destroy();
  }
}

async function naming<Result>(path: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof CommandError) throw error;
    throw new CommandError(
      error instanceof UnreadableInput ? error.message : `Cannot read ${nameOf(path)}: ${reasonOf(error)}.`,
    );
  }
}

/** Reads files, folders, and standard input for `-`, in the order in which kubectl would apply them. */
export async function readManifests(paths: string[], invocation: Invocation): Promise<ReadManifests> {
  const read: ReadManifests[] = [];
  for (const path of new Set(paths)) {
    const own: ReadManifests[] = [];
    for (const file of await naming(path, filesAt(path)))
      own.push(await naming(file, readFile(file, invocation)));
    // A failed `helm template |` must not pass, even beside other files.
    if (path === '-' && own[0]?.manifests.length === 0)
      throw new CommandError(
        'There is no Kubernetes object in standard input. Did the command before it fail?',
      );
    read.push(...own);
  }
  const manifests = read.flatMap((each) => each.manifests);
  if (manifests.length === 0) throw new CommandError(`There is no Kubernetes object in ${listOf(paths)}.`);
  return { manifests, notes: read.flatMap((each) => each.notes) };
}
