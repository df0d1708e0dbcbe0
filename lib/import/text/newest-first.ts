import type { KeptLine } from '../../model/kept-log';

/** A clock that was set back makes one step backwards, and a log that was saved in reverse makes little else. */
export function isNewestFirst(lines: KeptLine[]): boolean {
  const times = lines.flatMap(({ at }) => at ?? []);
  const steps = times.slice(1).map((at, index) => at - (times[index] ?? at));
  const backwards = steps.filter((step) => step < 0).length;
  return backwards >= 3 && backwards > 4 * steps.filter((step) => step > 0).length;
}
