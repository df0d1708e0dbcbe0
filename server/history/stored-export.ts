import type { Observation } from '../../lib/observations/observation';
import { plural } from '../../lib/text/format';
import { partsOf, type ControllerFile, type Part } from './catalog';
import type { Journal } from './journal';
import { dispensable } from './retention';
import { clusterRows, controllerRows, observationsOf, rowsOf } from './selection';
import { selectorOf } from '../feed/past';

/** Well under what a recording may unpack to. */
export const exportBytes = 128 * 2 ** 20;

export interface StoredExport {
  startsAt: number | null;
  runsLeftOut: number;
  observations: Iterable<Observation>;
}

/** What retention would drop first, until the rest fits. What the opening moment shows stays. */
function leftOut(journal: Journal, files: ControllerFile[], opensAt: number, maxBytes: number): Set<Part> {
  let bytes = files.flatMap(partsOf).reduce((sum, part) => sum + part.bytes, 0);
  const out = new Set<Part>();
  if (bytes <= maxBytes) return out;
  const shown = new Set(
    files.flatMap((file) => controllerRows(journal, file, opensAt, 'verdict')).map(({ seq }) => seq),
  );
  for (const { part } of dispensable(files, () => true)) {
    if (bytes <= maxBytes) break;
    if (part.kind !== 'run') continue;
    if (journal.ledger.entriesOf(part).some(({ seq, bytes: own }) => own > 0 && shown.has(seq))) continue;
    out.add(part);
    bytes -= part.bytes;
  }
  return out;
}

function thinnedSpot(runs: number, at: number): Observation {
  const spot = {
    id: 'export-thinned',
    namespace: null,
    resource: 'recording',
    problem: `The history was too large for one export, which leaves out ${plural(runs, 'past run')}`,
    hides: 'The oldest and most ordinary runs. A time that they covered shows too few pods.',
    remedy: { text: 'Export one workload at a time.' },
  };
  return { type: 'blind-spot', at, spot };
}

/** Marks, for as long as they lasted, the runs that retention had dropped already. Latest first. */
function droppedSpots(files: ControllerFile[]): Observation[] {
  const marks = files.flatMap(({ part: { controller, dropped } }) =>
    dropped.flatMap(({ from, to, crashed }): Observation[] => {
      const spot = {
        id: `runs-dropped ${controller} ${crashed}`,
        namespace: selectorOf(controller).namespace,
        resource: 'recording',
        problem: `Some runs of ${controller} from this time were no longer kept`,
        hides: 'How those runs went. Its verdict here can differ from the one that it had.',
        remedy: null,
      };
      return [
        { type: 'blind-spot', at: from, spot },
        { type: 'blind-spot-cleared', at: to, id: spot.id },
      ];
    }),
  );
  return marks.sort((a, b) => a.at - b.at).reverse();
}

/** These controllers' rows, chosen now and read as they are taken. */
export function storedExport(
  journal: Journal,
  files: ControllerFile[],
  opensAt: number,
  maxBytes: number,
): StoredExport {
  const out = leftOut(journal, files, opensAt, maxBytes);
  for (const { part, runs } of files.flatMap(({ pods }) => [...pods.values()]))
    if (runs.size > 0 && [...runs.values()].every((run) => out.has(run))) out.add(part);
  const parts = files.flatMap(partsOf).filter((part) => !out.has(part));
  const rows = [...clusterRows(journal, files), ...parts.flatMap((part) => rowsOf(journal, part))];
  const startsAt = rows.length > 0 ? rows.reduce((first, { at }) => Math.min(first, at), Infinity) : null;
  const runsLeftOut = [...out].filter(({ kind }) => kind === 'run').length;
  function* observations(): Generator<Observation> {
    if (runsLeftOut > 0) yield thinnedSpot(runsLeftOut, startsAt ?? opensAt);
    const marks = droppedSpots(files);
    for (const observation of observationsOf(journal, rows)) {
      while ((marks.at(-1)?.at ?? Infinity) <= observation.at) yield* marks.splice(-1);
      yield observation;
    }
    yield* marks.reverse();
  }
  return { startsAt, runsLeftOut, observations: observations() };
}
