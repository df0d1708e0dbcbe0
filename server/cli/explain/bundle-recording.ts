import { basename, resolve } from 'node:path';
import { Import } from '../../../lib/import/assemble';
import type { Recording } from '../../recording/format';
import { notify, type Invocation } from '../invocation';
import { readPath } from './read-path';

/** A bundle, as a recording of the one moment at which it was saved. */
export async function bundleRecording(path: string, invocation: Invocation): Promise<Recording> {
  const files = await readPath(path, invocation);
  const imported = new Import(files);
  for (const note of [...files.flatMap(({ notes }) => notes), ...imported.notes]) notify(invocation, note);
  const { now } = imported;
  return {
    header: { cluster: basename(resolve(path)), startsAt: now, endsAt: now, opensAt: now },
    observations: imported.observations({}),
  };
}
