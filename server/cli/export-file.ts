import { randomUUID } from 'node:crypto';
import { link, lstat, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, reasonOf } from '../system/errors';
import { CommandError } from './invocation';
import type { Readable } from 'node:stream';

function taken(path: string): CommandError {
  return new CommandError(`${path} exists. Choose another name, or pass --force to replace it.`);
}

/** Finds a wrong path before the initial list, not after it. */
export async function checkDestination(path: string, force: boolean): Promise<void> {
  const folder = await stat(dirname(path)).catch(() => null);
  if (!folder?.isDirectory()) throw new CommandError(`Cannot write ${path}: there is no such folder.`);
  const existing = await lstat(path).catch(() => null);
  if (existing && !existing.isFile()) throw new CommandError(`Cannot write ${path}: it is not a plain file.`);
  if (existing && !force) throw taken(path);
}

/** The file appears whole or not at all. */
export async function writeWhole(
  path: string,
  content: Readable,
  force: boolean,
  signal: AbortSignal,
): Promise<void> {
  const draft = join(dirname(path), `.whyz-${randomUUID()}`);
  try {
    await writeFile(draft, content, { flag: 'wx', mode: 0o600, flush: true, signal });
    if (force) return await rename(draft, path);
    // Unlike a rename, a link fails if the name is taken. Some file systems have no links.
    await link(draft, path).catch(async (error: unknown) => {
      if (codeOf(error) === 'EEXIST') throw taken(path);
      await checkDestination(path, false);
      await rename(draft, path);
    });
  } catch (error) {
    throw error instanceof CommandError
      ? error
      : new CommandError(`Cannot write ${path}: ${reasonOf(error)}.`);
  } finally {
    await rm(draft, { force: true });
  }
}
