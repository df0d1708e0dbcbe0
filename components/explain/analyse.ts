import { explain } from '../../lib/explain/explain';
import type { ExplanationWithLogs } from '../../lib/explain/explanation';
import type { Entry } from '../../lib/import/bundle/entry';
import { readFolder, readInput } from '../../lib/import/bundle/read-bundle';
import { UnreadableInput, type SavedFile } from '../../lib/import/saved';
import { filesIn, type Chosen, type Folder } from './chosen';
import { chunksOf } from './chunks';

export interface ExplainRequest {
  files: Chosen[];
  firstWork: string;
}

export interface Analysis {
  /** Null when no file could be read. */
  answer: ExplanationWithLogs | null;
  /** One message for each file that could not. */
  refusals: string[];
}

export interface ReadProgress {
  file: string;
  /** Of all the files' bytes, from 0 to 1. */
  share: number;
}

function entryOf(path: string, file: File, signal: AbortSignal, report: (bytes: number) => void): Entry {
  return {
    path,
    size: file.size,
    open: () => chunksOf(file, signal, report),
    blob: () => Promise.resolve(file),
  };
}

async function* entriesOf({ root }: Folder, signal: AbortSignal): AsyncIterable<Entry> {
  for await (const found of filesIn(root)) {
    const path = found.fullPath.slice(root.fullPath.length + 1);
    const file = await new Promise<File | null>((resolve) => found.file(resolve, () => resolve(null)));
    const refuse = (): never => {
      throw new UnreadableInput(`The browser cannot read ${found.fullPath}.`);
    };
    yield file ? entryOf(path, file, signal, () => undefined) : { path, size: 0, open: refuse };
  }
}

export async function analyse(
  { files, firstWork }: ExplainRequest,
  signal: AbortSignal,
  onProgress: (progress: ReadProgress) => void,
): Promise<Analysis> {
  // A folder's size is not known until it is read.
  const sizeOf = (file: Chosen): number => ('root' in file ? 0 : file.size);
  const total = files.reduce((sum, file) => sum + sizeOf(file), 0) || 1;
  const saved: SavedFile[][] = [];
  const refusals: string[] = [];
  let done = 0;
  for (const file of files) {
    const report = (bytes: number): void => onProgress({ file: file.name, share: (done + bytes) / total });
    try {
      saved.push(
        await ('root' in file
          ? readFolder(file.name, entriesOf(file, signal), signal)
          : readInput(entryOf(file.name, file, signal, report), signal)),
      );
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof UnreadableInput) refusals.push(error.message);
      else if (error instanceof DOMException)
        refusals.push(
          `The browser cannot read ${file.name}. It is a folder, or has changed since it was chosen.`,
        );
      else throw error;
    }
    done += sizeOf(file);
  }
  return {
    answer: saved.length > 0 ? explain(saved.flat(), firstWork ? { firstWork } : {}) : null,
    refusals,
  };
}
