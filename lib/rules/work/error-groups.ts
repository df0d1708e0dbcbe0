import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import type { Failure } from '../../attempt/failures';
import { isGrave } from '../../attempt/remarks';
import { median } from '../../attempt/start-time';
import type { CauseId, Finding } from '../../view/finding';
import { fullStatement } from '../kit/statement';
import { rootOf } from '../root';

/** One error, as one loop meets it on any number of objects. */
export interface ErrorGroup {
  /** The one that came most often. */
  failure: Failure;
  failures: Failure[];
  count: number;
  /** How many objects it has struck; 0 when the lines do not tell. */
  objects: number;
  since: number;
  /** When half of its objects had begun to fail. */
  onset: number;
  root: Finding<CauseId> | null;
  fault: 'controller' | 'object' | 'unclear';
  /** A framework's own report of a failed reconcile, or a line in words to that effect. */
  isOfWork: boolean;
}

const mostGroups = 12;
const aboutSpec = /\bspec\.\w|\bis invalid\b|\bterminal error|\bpermanently\b|\binvalid spec/i;
const aboutWork = /\b(?:reconcil|sync(?:ing|hroni)?\b|process(?:ing)?\b|re-?queu|run once|apply|handling)/i;

/** Errors about different objects differ in names and numbers. Account names stay, as they tell whose fault it is. */
function shapeOf({ text, loop, object }: Failure): string {
  const names = object?.split('/').sort((a, b) => b.length - a.length) ?? [];
  const general = names.reduce((rest, name) => rest.replaceAll(name, '#'), text);
  const words = general.split(/([\s"'/:,=()[\]{}]+)/).map((word) => (/[#\d]/.test(word) ? '#' : word));
  return `${loop}\n${words
    .join('')
    .replace(/(?<!resource |group )"[\w.#/-]{1,320}"/g, '#')
    .slice(0, 1500)}`;
}

function describe(failures: Failure[], attempt: Attempt): ErrorGroup[] {
  const [failure] = failures.sort((a, b) => b.count - a.count);
  if (!failure) return [];
  const { line, text } = failure;
  const named = rootOf(fullStatement(line, attempt.lines, false), attempt);
  const isOfWork = line.reconcile !== null || aboutWork.test(text.split(': ', 2).join());
  const fault = named?.fault ?? (aboutSpec.test(text) ? 'object' : 'unclear');
  const isLoud = isGrave(line) && line.record.level !== null;
  if (!isOfWork && !isLoud && fault !== 'controller') return [];
  const objects = new Set(failures.flatMap(({ object }) => object ?? [])).size;
  const starts = failures.map(({ since }) => since);
  return [
    {
      failure,
      failures,
      count: failures.reduce((sum, { count }) => sum + count, 0),
      objects: objects || (line.reconcile ? failures.length : 0),
      since: Math.min(...starts),
      onset: median(starts),
      root: named?.finding ?? null,
      fault,
      isOfWork,
    },
  ];
}

/** The standing errors that are not an informer's, the commonest first. */
export function errorGroups(all: Failure[], attempt: Attempt): ErrorGroup[] {
  const reported = new Set(all.flatMap(({ line, object }) => (line.reconcile && object) ?? []));
  const groups = new Map<string, Failure[]>();
  for (const failure of all) {
    const { line, object, text, stands } = failure;
    if (!stands || line.milestone) continue;
    // A reconciler often logs the error that it then returns, and a leader that cannot renew soon exits.
    const isLeaseError =
      aboutElection.test(text.replace(/release/gi, '')) && attempt.election?.role !== 'follower';
    if (!line.reconcile && (reported.has(object ?? '') || isLeaseError)) continue;
    const shape = shapeOf(failure);
    groups.set(shape, [...(groups.get(shape) ?? []), failure]);
  }
  const weight = (failures: Failure[]): number => failures.reduce((sum, { count }) => sum + count + 20, 0);
  const alike = [...groups.values()].sort((a, b) => weight(b) - weight(a)).slice(0, mostGroups);
  // One refusal or one dead server can be worded in many ways.
  const byRoot = new Map<unknown, ErrorGroup[]>();
  for (const group of alike.flatMap((failures) => describe(failures, attempt))) {
    const { root, failure } = group;
    const key = root?.subject ? [failure.loop, root.id, root.subject].join() : group;
    byRoot.set(key, [...(byRoot.get(key) ?? []), group]);
  }
  return [...byRoot.values()].flatMap((same) =>
    same.length === 1
      ? same
      : describe(
          same.flatMap(({ failures }) => failures),
          attempt,
        ),
  );
}
