import { explain } from '../../lib/explain/explain';
import type { ExplanationWithLogs } from '../../lib/explain/explanation';
import { readSavedFile } from '../../lib/import/text/read-file';
import { UnreadableInput, type SavedFile } from '../../lib/import/saved';
import { chunksOf } from './chunks';

export interface ExplainRequest {
  files: File[];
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

export async function analyse(
  { files, firstWork }: ExplainRequest,
  signal: AbortSignal,
  onProgress: (progress: ReadProgress) => void,
): Promise<Analysis> {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const saved: SavedFile[] = [];
  const refusals: string[] = [];
  let done = 0;
  for (const file of files) {
    const chunks = chunksOf(file, signal, (bytes) =>
      onProgress({ file: file.name, share: (done + bytes) / total }),
    );
    try {
      saved.push(await readSavedFile(file.name, chunks));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof UnreadableInput) refusals.push(error.message);
      else if (error instanceof DOMException)
        refusals.push(
          `The browser cannot read ${file.name}. It is a folder, or has changed since it was chosen.`,
        );
      else throw error;
    }
    done += file.size;
  }
  return { answer: saved.length > 0 ? explain(saved, firstWork ? { firstWork } : {}) : null, refusals };
}
