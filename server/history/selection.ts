/** Which rows a moment needs, so that its cost does not grow with the history. */
import { pastRunsKept } from '../../lib/model/retention';
import type { Observation } from '../../lib/observations/observation';
import { hasCrashed, lastAtOf, type ControllerFile, type Part, type PodFile, type RunPart } from './catalog';
import { bySubject, isEdge, stageSubject, states, type IndexEntry } from './index-entry';
import type { Journal } from './journal';
import { preciousRuns } from './retention';

export interface Chosen extends IndexEntry {
  /** When the next row of its series came, if that had the same state. */
  sameUntil?: number;
}

/**
 * `pods` is the runs that the pods' statuses name. `verdict` adds the earlier ones that a verdict rests on.
 * `page` is every run that the model would keep.
 */
export type Depth = 'pods' | 'verdict' | 'page';

/** How many rows of a series to take from each end. The latest changes of state come too. */
interface Ends {
  first: number;
  last: number;
}

const ends = {
  whole: { first: Infinity, last: 0 },
  /** The start has the sync, and the end what the queues' rates are taken from. */
  present: { first: 2, last: 10 },
  past: { first: 2, last: 2 },
  routine: { first: 4, last: 4 },
  events: { first: 1, last: 5 },
  facts: { first: 1, last: 1 },
};
const most = { edges: 12, events: 50, revisions: 2, landmarks: 20, podsThatNeverRan: 10 };
/** A verdict counts the crashes of an hour, and asks who led before a leader that is still starting. */
const recentMs = { crashed: 3_600_000, stopped: 600_000 };
/** Warnings about a start last this long. */
const youngMs = 3_600_000;
const rowsAtOnce = 200;

function seriesOf({ ledger }: Journal, part: Part): Map<string, Chosen[]> {
  const all: Map<string, Chosen[]> = bySubject(ledger.entriesOf(part));
  for (const [subject, series] of all) {
    if (!subject.startsWith('lease ')) continue;
    all.set(
      subject,
      series.map((entry, index) => {
        const next = series[index + 1];
        return next?.state === entry.state ? { ...entry, sameUntil: next.at } : entry;
      }),
    );
  }
  return all;
}

function goneSince(workload: IndexEntry[]): number | undefined {
  return workload[workload.findLastIndex(({ state }) => state !== states.gone) + 1]?.at;
}

export function rowsOf(journal: Journal, part: Part): Chosen[] {
  return [...seriesOf(journal, part).values()].flat();
}

function endsOf(whole: Chosen[], at: number, { first, last }: Ends): Chosen[] {
  const series = whole.filter((entry) => entry.at <= at);
  const edges = new Set(series.filter((_, index) => isEdge(series, index)).slice(-most.edges));
  return series.filter((entry, index) => index < first || index >= series.length - last || edges.has(entry));
}

function factsOf(all: Map<string, Chosen[]>, at: number): Chosen[] {
  const series = [...all.values()];
  const isEvent = ([first]: Chosen[]): boolean => first?.subject.startsWith('event ') ?? false;
  const events = series
    .filter(isEvent)
    .map((each) => endsOf(each, at, ends.events))
    .sort((a, b) => (a.at(-1)?.at ?? 0) - (b.at(-1)?.at ?? 0));
  const others = series.filter((each) => !isEvent(each)).map((each) => endsOf(each, at, ends.facts));
  return [...others, ...events.slice(-most.events)].flat();
}

/** Of a long run's routine lines, a verdict needs only the first and the last. */
function tellingOf(log: Chosen[]): Chosen[] {
  const { first, last } = ends.routine;
  return log.filter(
    ({ state }, index) => state !== states.routine || index < first || index >= log.length - last,
  );
}

interface Placed {
  run: RunPart;
  pod: PodFile;
}

function isInStatus({ run, pod }: Placed, at: number): boolean {
  return run.lastAt >= at || pod.part.inStatus.includes(run.run);
}

function isRecent({ run }: Placed, at: number): boolean {
  return run.lastAt >= at - recentMs[hasCrashed(run) ? 'crashed' : 'stopped'];
}

/** What the present start is compared with: a good start of each of the latest revisions, a leader's if there is one. */
function goodStarts(newestFirst: Placed[]): Placed[] {
  const good = newestFirst.filter(({ run }) => run.wasReady && !hasCrashed(run));
  const revisions = [...new Set(good.map(({ pod }) => pod.part.revision))].slice(0, most.revisions);
  const rank = ({ run, pod }: Placed): number => 2 * Number(run.examined) + Number(pod.part.heldLease);
  const best = new Map<string, Placed>();
  for (const placed of good.filter(({ pod }) => revisions.includes(pod.part.revision))) {
    const line = `${placed.pod.part.revision} ${placed.run.container}`;
    const other = best.get(line);
    if (!other || rank(placed) > rank(other)) best.set(line, placed);
  }
  return [...best.values()];
}

function earlierRuns(file: ControllerFile, newestFirst: Placed[], at: number, depth: Depth): Placed[] {
  if (depth === 'pods') return [];
  const past = newestFirst.filter((placed) => !isInStatus(placed, at));
  const examined = past.filter(({ run }) => run.examined);
  const latest = [...new Set([...examined, ...past])];
  if (depth === 'verdict') {
    const recent = latest.filter((placed) => isRecent(placed, at));
    const present = newestFirst.filter((placed) => isInStatus(placed, at));
    const isSettled =
      present.length > 0 &&
      present.every(
        ({ run }) => run.wasReady && run.firstAt < at - youngMs && (run.end?.at ?? Infinity) > at,
      );
    return [...recent.slice(0, pastRunsKept), ...(isSettled ? [] : goodStarts(newestFirst))];
  }
  const { landmarks } = preciousRuns(file);
  const telling = examined.filter(({ run }) => landmarks.has(run)).slice(0, most.landmarks);
  return [...latest.slice(0, pastRunsKept), ...telling, ...goodStarts(newestFirst)];
}

interface Wishes {
  /** It is then as it stood when it went. */
  evenIfGone?: boolean;
  /** Every reading of the runs that the pods' statuses name, or of all. */
  readings?: 'present' | 'all';
  /** A run that is wanted whole, however old. */
  attempt?: string | null;
}

/** One controller as it stood at a time. With Infinity, as it last stood. */
export function controllerRows(
  journal: Journal,
  file: ControllerFile,
  at: number,
  depth: Depth,
  { evenIfGone, readings, attempt }: Wishes = {},
): Chosen[] {
  const own = seriesOf(journal, file.part);
  const workload = own.get('workload')?.filter((entry) => entry.at <= at) ?? [];
  const goneAt = goneSince(workload);
  if (workload.length === 0 || (goneAt !== undefined && !evenIfGone)) return [];

  const until = goneAt ?? (at === Infinity ? lastAtOf(file) : at);
  const pods = [...file.pods.values()].filter(({ part }) => part.firstAt <= until);
  const newestFirst = pods
    .flatMap((pod) => [...pod.runs.values()].map((run) => ({ run, pod })))
    .filter(({ run }) => run.firstAt <= until)
    .sort((a, b) => b.run.id - a.run.id);
  const runs = new Set([
    ...newestFirst.filter((placed) => isInStatus(placed, until) || placed.run.run === attempt),
    ...earlierRuns(file, newestFirst, until, depth),
  ]);
  const neverRan = depth === 'pods' ? [] : pods.filter((pod) => pod.part.gone && pod.runs.size === 0);
  const chosenPods = new Set([
    ...pods.filter(({ part }) => !part.gone || part.lastAt >= until),
    ...neverRan.slice(-most.podsThatNeverRan),
    ...[...runs].map(({ pod }) => pod),
  ]);

  const ofRuns = [...runs].flatMap((placed) => {
    const { run } = placed;
    const isPresent = isInStatus(placed, until);
    const isWhole = readings === 'all' || run.run === attempt || (readings && isPresent);
    const ofReadings = isWhole ? ends.whole : isPresent ? ends.present : ends.past;
    const isLong = depth === 'verdict' && Math.min(run.lastAt, until) - run.firstAt > youngMs;
    return [...seriesOf(journal, run)].flatMap(([subject, series]) => {
      if (subject === 'log' && isLong) return tellingOf(endsOf(series, at, ends.whole));
      return endsOf(series, at, subject === 'log' || subject === stageSubject ? ends.whole : ofReadings);
    });
  });
  const ofPods = [...chosenPods].flatMap(({ part }) => factsOf(seriesOf(journal, part), at));
  return [...factsOf(own, at), ...ofPods, ...ofRuns];
}

/** All that is about the cluster as a whole, and the nodes that these controllers' pods ran on. */
export function clusterRows(journal: Journal, files: ControllerFile[]): Chosen[] {
  const { cluster } = journal.catalog;
  const nodes = new Set(
    files.flatMap(({ pods }) => [...pods.values()].map(({ part }) => `node ${part.node}`)),
  );
  const rows = cluster ? rowsOf(journal, cluster) : [];
  return rows.filter(({ subject }) => !subject.startsWith('node ') || nodes.has(subject));
}

/** How the cluster stood at a time. The model forgets a node that no pod is on, so these go in after the pods. */
export function clusterRowsAt(journal: Journal, files: ControllerFile[], at: number): Chosen[] {
  return [...bySubject(clusterRows(journal, files)).values()].flatMap((series) =>
    endsOf(series, at, ends.facts),
  );
}

/** In the order in which they were made. */
export function* observationsOf({ ledger }: Journal, rows: Chosen[]): Generator<Observation> {
  const sorted = rows
    .toSorted((a, b) => a.seq - b.seq)
    .filter(({ seq }, index, all) => seq !== all[index - 1]?.seq);
  for (let from = 0; from < sorted.length; from += rowsAtOnce) {
    const page = sorted.slice(from, from + rowsAtOnce);
    const read = ledger.read(page.map(({ seq }) => seq));
    for (const { seq, at, sameUntil = at } of page) {
      const observation = read.get(seq);
      // The renewals in between were thinned away, which must not pass for a lapse.
      if (observation?.type === 'lease' && sameUntil - at > (observation.lease.durationMs ?? Infinity))
        observation.lease.heldUntil = sameUntil;
      if (observation) yield observation;
    }
  }
}
