import type { Observation } from '../../lib/observations/observation';
import { partsOf, type Catalog } from './catalog';
import type { Journal } from './journal';
import { clusterRowsAt, controllerRows, observationsOf, rowsOf } from './selection';

/**
 * What a whyz without its database has kept in memory, for a database that was last written at `seenAt`.
 * Of the time that both cover, it gives only how things stood at the end, as collectors would on starting then.
 */
export function backlogOf(journal: Journal, stored: Catalog, seenAt: number): Iterable<Observation> {
  const { cluster, files } = journal.catalog;
  const all = [...files.values()];
  const shared = all.filter(({ part }) => stored.files.has(part.controller));
  const unshared = all.filter((file) => !shared.includes(file)).flatMap(partsOf);
  const later = [...(cluster ? [cluster] : []), ...shared.flatMap(partsOf)]
    .flatMap((part) => rowsOf(journal, part))
    .filter(({ at }) => at > seenAt);
  // The cluster's come last, since the end of the initial list makes all that has not been confirmed gone.
  const standing = [
    shared.flatMap((file) => controllerRows(journal, file, seenAt, 'pods')),
    clusterRowsAt(journal, all, seenAt),
  ];
  const rest = [...unshared.flatMap((part) => rowsOf(journal, part)), ...later];
  return (function* (): Generator<Observation> {
    for (const rows of standing)
      for (const observation of observationsOf(journal, rows)) yield { ...observation, at: seenAt };
    yield* observationsOf(journal, rest);
  })();
}
