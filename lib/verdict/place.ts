import type { Attempt } from '../attempt/attempt';
import type { Finding, PlacedFinding } from '../view/finding';

/** Adds where a finding's evidence is, and how many attempts and pods share it. */
export function place<Id extends string>(
  finding: Finding<Id>,
  about: Attempt,
  alike: Attempt[],
): PlacedFinding<Id> {
  return {
    ...finding,
    pod: about.pod?.name ?? null,
    container: about.container?.name ?? null,
    attempt: about.id,
    attempts: Math.max(1, alike.length),
    pods: Math.max(about.pod ? 1 : 0, new Set(alike.flatMap(({ pod }) => pod?.uid ?? [])).size),
  };
}
