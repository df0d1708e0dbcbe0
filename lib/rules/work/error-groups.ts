import type { Attempt } from '../../attempt/attempt';
import { aboutElection } from '../../attempt/election';
import type { Failure } from '../../attempt/failures';
import { isGrave } from '../../attempt/statements';
import { median } from '../../attempt/start-time';
import type { CauseId, Finding } from '../../view/finding';
import { fullStatement } from '../kit/statement';
import { rootOf } from '../root';
import { isSameLoop } from '../../attempt/loops';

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
  /** The same for the same trouble, in any run and whatever the objects. */
  reason: string;
  /** Some object has outlasted its retries, or one after another fails. */
  persists: boolean;
  /** A framework's own report of a failed reconcile, or a line in words to that effect. */
  isOfWork: boolean;
}

const mostGroups = 12;
const aboutSpec =
  /\bspec\.\w|\bis invalid\b|\bterminal error|\bpermanently\b|\binvalid spec|\w "[\w.-]{1,253}" not found/i;
const aboutWork = /\b(?:reconcil|sync(?:ing|hroni)?\b|re-?queu|run once)/i;
const timedOut = /time(?:d )?out|deadline exceeded/i;

function asWord(name: string): RegExp {
  return new RegExp(`(?<![a-z])${name.replace(/\W/g, '\\W')}(?![a-z])`, 'g');
}

/** Errors about different objects differ in names and numbers. Account names stay, as they tell whose fault it is. */
function shapeOf({ text, loop, object }: Failure): string {
  const names =
    object
      ?.split('/')
      .filter(Boolean)
      .sort((a, b) => b.length - a.length) ?? [];
  const general = names.reduce((rest, name) => rest.replace(asWord(name), '#'), text);
  const words = general.split(/([\s"'/:,=()[\]{}]+)/).map((word) => (/[#\d]/.test(word) ? '#' : word));
  return `${loop}\n${words
    .join('')
    .replace(/(?<!resource |group )"[\w.#/-]{1,320}"/g, '#')
    .slice(0, 1500)}`;
}

/** The objects that have been failing one after another, up to now. Each may be far from its next try. */
function failingInTurn(failures: Failure[], { until }: Attempt): Failure[] {
  const latestFirst = failures.filter(({ line }) => line.reconcile).sort((a, b) => b.lastAt - a.lastAt);
  const gaps = latestFirst.map(({ lastAt }, index) => lastAt - (latestFirst[index + 1]?.lastAt ?? -Infinity));
  const run = latestFirst.slice(0, gaps.findIndex((gap) => gap > 125_000) + 1);
  const [latest, first] = [run[0]?.lastAt ?? 0, run.at(-1)?.lastAt ?? 0];
  const isDue = until - latest <= 2.2 * Math.max(...gaps.slice(0, run.length - 1)) + 10_000;
  return run.length >= 5 && latest - first >= 10_000 && isDue ? run : [];
}

/** In a busy controller each new object may fail once, and then succeed in silence. */
function isMoreThanChurn(run: Failure[], fault: ErrorGroup['fault'], { run: process }: Attempt): boolean {
  const [{ loop = null, text = '' } = {}] = run;
  const counts = [...(process?.metrics.results ?? [])].filter(
    ([name]) => loop === null || isSameLoop(name, loop),
  );
  if (run.length === 0 || fault === 'controller') return run.length > 0;
  if (counts.length > 0) return counts.some(([, { failedSinceSuccess }]) => failedSinceSuccess >= 5);
  return run.length >= 50 || timedOut.test(text);
}

function describe(alike: Failure[], attempt: Attempt): ErrorGroup[] {
  const inTurn = failingInTurn(alike, attempt);
  const unresolved = alike.filter(({ stands }) => stands);
  const [failure] = (unresolved.length > 0 ? unresolved : inTurn).sort((a, b) => b.count - a.count);
  if (!failure) return [];
  const { line, text } = failure;
  const named = rootOf(fullStatement(line, attempt.lines, false), attempt);
  const isOfWork = line.reconcile !== null || aboutWork.test(text.split(': ', 2).join());
  const fault = named?.fault ?? (aboutSpec.test(text) ? 'object' : 'unclear');
  const isLoud = isGrave(line) && line.record.level !== null;
  if (!isOfWork && !isLoud && fault !== 'controller') return [];
  const isSteady = isMoreThanChurn(inTurn, fault, attempt);
  const failures = isSteady ? [...new Set([...unresolved, ...inTurn])] : unresolved;
  if (failures.length === 0) return [];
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
      reason: named?.finding.subject
        ? `${named.finding.id}=${named.finding.subject}`
        : shapeOf(failure).slice(0, 300),
      persists: isSteady || failures.some(({ persists }) => persists),
      isOfWork,
    },
  ];
}

/** The unresolved errors that are not an informer's, the commonest first. */
export function errorGroups(all: Failure[], attempt: Attempt): ErrorGroup[] {
  const reported = new Set(
    all.flatMap(({ line, object, stands }) => (line.reconcile && stands ? (object ?? []) : [])),
  );
  const groups = new Map<string, Failure[]>();
  for (const failure of all) {
    const { line, object, text, stands } = failure;
    if ((!stands && !line.reconcile) || line.milestone) continue;
    // A reconciler often logs the error that it then returns, and a leader that cannot renew soon exits.
    const isLeaseError =
      aboutElection.test(text.replace(/release/gi, '')) && attempt.election?.role !== 'follower';
    if (!line.reconcile && (reported.has(object ?? '') || isLeaseError)) continue;
    const shape = shapeOf(failure);
    groups.set(shape, [...(groups.get(shape) ?? []), failure]);
  }
  const weight = (failures: Failure[]): number =>
    failures.reduce((sum, { count, stands }) => sum + (stands ? count + 20 : 1), 0);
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
