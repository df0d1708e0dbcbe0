import { createReadStream, openAsBlob } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import { Budget } from '../../../lib/import/bundle/budget';
import type { Entry } from '../../../lib/import/bundle/entry';
import { openEntry } from '../../../lib/import/bundle/open';
import { readFolder, readInput } from '../../../lib/import/bundle/read-bundle';
import { UnreadableInput, type SavedFile } from '../../../lib/import/saved';
import type { Chunks } from '../../../lib/import/text/bytes';
import { reasonOf } from '../../system/errors';
import { CommandError, type Invocation } from '../invocation';

/** Each read is a trip to another thread, so fewer are faster. */
const readBytes = 512 * 1024;

function fileEntry(file: string, path: string, size: number, open: (stream: Readable) => Readable): Entry {
  return {
    path,
    size,
    open: () => open(createReadStream(file, { highWaterMark: readBytes })),
    // A pipe has no size, and cannot be read twice.
    ...(size > 0 && { blob: () => openAsBlob(file) }),
  };
}

function unreadableEntry(root: string, path: string, error: unknown): Entry {
  const open = (): Chunks => {
    throw new UnreadableInput(`Cannot read ${join(root, path)}: ${reasonOf(error)}.`);
  };
  return { path, size: 0, open };
}

/** Links are not followed: one in an unpacked bundle could lead to any of the reader's own files. */
async function* filesUnder(root: string, folder: string, signal: AbortSignal): AsyncIterable<Entry> {
  const found = await readdir(join(root, folder), { withFileTypes: true });
  for (const each of found.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = folder ? `${folder}/${each.name}` : each.name;
    const file = join(root, path);
    let stream: Readable | undefined;
    try {
      if (each.isDirectory()) yield* filesUnder(root, path, signal);
      else if (each.isFile())
        yield fileEntry(file, path, (await stat(file)).size, (own) => (stream = addAbortSignal(signal, own)));
    } catch (error) {
      yield unreadableEntry(root, path, error);
    } finally {
      stream?.destroy();
    }
  }
}

/** Reads a file, an archive, a folder, or standard input for `-`. */
export async function readPath(path: string, { signal, openInput }: Invocation): Promise<SavedFile[]> {
  const name = path === '-' ? 'standard input' : path.replace(/(?<=.)\/+$/, '');
  let stream: Readable | undefined;
  const open = (own: Readable): Readable => (stream = addAbortSignal(signal, own));
  try {
    if (path === '-') return await readInput({ path: name, size: 0, open: () => open(openInput()) }, signal);
    const found = await stat(path);
    return found.isDirectory()
      ? await readFolder(name, filesUnder(path, '', signal), signal)
      : await readInput(fileEntry(path, name, found.isFile() ? found.size : 0, open), signal);
  } catch (error) {
    throw error instanceof UnreadableInput
      ? error
      : new CommandError(`Cannot read ${name}: ${reasonOf(error)}.`);
  } finally {
    stream?.destroy();
  }
}

/** Whether the path is a folder or an archive. */
export async function isBundle(path: string): Promise<boolean> {
  let stream: Readable | undefined;
  try {
    const found = await stat(path);
    if (!found.isFile()) return found.isDirectory();
    const entry = fileEntry(path, path, found.size, (own) => (stream = own));
    return 'entries' in (await openEntry(path, entry, new Budget(path)));
  } catch {
    // Whoever reads it next says what is wrong with it.
    return false;
  } finally {
    stream?.destroy();
  }
}
