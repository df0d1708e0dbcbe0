/** What the catalog knows that a history lacks, though whyz was running. */
import type { Span } from '../../lib/view/detail';
import { hasCrashed, type Catalog, type ControllerFile } from './catalog';

/** Retention took runs of this time, and none that is left stands for them. Only a crash stands for a crash. */
export function wasDropped({ part, pods }: ControllerFile, at: number): boolean {
  const isCovered = (crashed: boolean): boolean =>
    [...pods.values()].some(({ part: pod, runs }) => {
      if (runs.size === 0) return !crashed && pod.firstAt <= at && (at <= pod.lastAt || !pod.gone);
      return [...runs.values()].some(
        (run) =>
          run.examined &&
          (!crashed || hasCrashed(run)) &&
          run.firstAt <= at &&
          (at <= run.lastAt || pod.inStatus.includes(run.run)),
      );
    });
  return part.dropped.some(({ from, to, crashed }) => from <= at && at <= to && !isCovered(crashed));
}

/** The times in which `-n` left out some of these namespaces. None stands for all. */
export function narrowerThan({ cluster }: Catalog, wanted: string[], now: number): Span[] {
  return (cluster?.scopes ?? []).flatMap(({ from, namespaces }, index, all) => {
    const covers =
      namespaces.length === 0 || (wanted.length > 0 && wanted.every((each) => namespaces.includes(each)));
    return covers ? [] : { from, to: all[index + 1]?.from ?? now };
  });
}
