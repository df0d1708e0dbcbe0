import type { Manifest } from '../../kube/manifest';
import { listOf } from '../../text/format';
import type { Chunks } from '../text/bytes';
import { EmptyInput, linesOf } from '../text/text';
import { HelmOutput } from './helm';
import { jsonValuesOf } from './json';
import { objectsOf } from './objects';
import { piecesOf } from './split';
import { parseYaml } from './yaml';

export interface ReadManifests {
  manifests: Manifest[];
  notes: string[];
}

/** Reads YAML, JSON or Helm's output. Throws `UnreadableInput` at the first mistake. */
export async function readManifestFile(file: string, chunks: Chunks): Promise<ReadManifests> {
  const manifests: Manifest[] = [];
  const notes: string[] = [];
  const skipped = new Set<number>();
  const helm = new HelmOutput();
  try {
    for await (const piece of piecesOf(linesOf(file, chunks, notes), (line) => helm.clean(line))) {
      for (const part of /^\s*[{[]/.test(piece.text) ? jsonValuesOf(piece) : [piece]) {
        for (const found of objectsOf(file, 'text' in part ? parseYaml(file, part) : part)) {
          if (typeof found === 'number') skipped.add(found);
          else manifests.push(found);
        }
      }
    }
  } catch (error) {
    if (!(error instanceof EmptyInput)) throw error;
  }
  if (skipped.size > 0) {
    const lines = `${skipped.size > 1 ? 'lines' : 'line'} ${listOf([...skipped].map(String))}`;
    notes.push(`Skipped what is no Kubernetes object in ${file}, at ${lines}.`);
  }
  if (helm.hasObjectInNotes) notes.push(`Skipped the objects that follow Helm’s NOTES in ${file}.`);
  return { manifests, notes };
}
