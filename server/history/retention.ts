import type { ControllerKey } from '../../lib/observations/key';
import {
  hasCrashed,
  lastAtOf,
  partsOf,
  type ControllerFile,
  type ControllerPart,
  type DroppedSpan,
  type Part,
  type PodPart,
  type RunPart,
} from './catalog';
import { states, type IndexEntry } from './index-entry';
import type { Journal } from './journal';
import { isStatement } from './series';

export interface Retention {
  maxAgeMs: number;
  maxBytes: number;
}

export const defaultRetention: Retention = { maxAgeMs: 14 * 86_400_000, maxBytes: 2 ** 30 };

/** For what no database has taken. */
const memoryBytes = 64 * 2 ** 20;

/** The order in which things go when space is short. */
const ranks = { ordinary: 0, precious: 1, controller: 2 };

/** A long loop, or a large rollout, says the same thing over and over. Well above what the model keeps. */
export const pastRunsStored = { ofContainer: 50, ofController: 250 };

/** Expiring a part's oldest rows reads its index, so it is done seldom and to a few at a time. */
const expiry = { everyMs: 3_600_000, partsAtOnce: 50 };
const expiredUntil = new WeakMap<Part, number>();

/** A crash loop's runs are five minutes apart. */
const droppedSpans = { most: 100, joinMs: 360_000 };

interface Candidate {
  part: ControllerPart | PodPart | RunPart;
  rank: number;
  lastAt: number;
  /** There are enough newer ones of its kind. */
  surplus: boolean;
}

interface Precious {
  /** The first crash of each loop. */
  firstCrashes: Set<RunPart>;
  /** Each revision's very first crash, and its last good start; and the same of its examined runs. */
  landmarks: Set<RunPart>;
}

export function preciousRuns({ pods }: ControllerFile): Precious {
  const firstCrashes = new Set<RunPart>();
  const earliest = new Map<string, RunPart>();
  const goodStarts = new Map<string, RunPart>();
  const endOf = (run: RunPart | undefined): number => run?.end?.seq ?? Infinity;
  for (const { part: pod, runs } of pods.values()) {
    const looping = new Set<string>();
    for (const run of runs.values()) {
      const crashed = hasCrashed(run);
      const line = `${pod.revision} ${run.container} ${run.examined}`;
      if (crashed && !looping.has(run.container)) firstCrashes.add(run);
      if (crashed && endOf(run) < endOf(earliest.get(line))) earliest.set(line, run);
      if (crashed) looping.add(run.container);
      else if (run.end) looping.delete(run.container);
      // A standby's start is no measure of a leader's, so it does not displace one.
      // Nor does a run that is under way, and may yet crash.
      if (!crashed && run.wasReady)
        goodStarts.set(`${line} ${pod.heldLease} ${pod.inStatus.includes(run.run)}`, run);
    }
  }
  return { firstCrashes, landmarks: new Set([...earliest.values(), ...goodStarts.values()]) };
}

function candidatesIn(file: ControllerFile, watched: boolean): Candidate[] {
  const { firstCrashes, landmarks } = preciousRuns(file);
  // Counted apart, so that thousands of pods outside a sample cannot push out the runs with evidence.
  const kinds: Record<'ordinary' | 'loops' | 'unexamined', Candidate[]> = {
    ordinary: [],
    loops: [],
    unexamined: [],
  };
  const kept: Candidate[] = [];
  for (const { part: pod, runs } of file.pods.values()) {
    const past = [...runs.values()].filter(({ run }) => !pod.inStatus.includes(run));
    if (pod.gone && runs.size === 0)
      kinds.unexamined.push({ part: pod, rank: ranks.ordinary, lastAt: pod.lastAt, surplus: false });
    if (past.length === 0) continue;
    const podsLastAt = Math.max(pod.lastAt, ...pod.inStatus.map((id) => runs.get(id)?.lastAt ?? 0));
    const newer = new Map<string, number>();
    for (const { container } of past) newer.set(container, (newer.get(container) ?? 0) + 1);
    for (const run of past) {
      const after = (newer.get(run.container) ?? 0) - 1;
      newer.set(run.container, after);
      // The first crash explains the loop for as long as the loop goes on.
      const precious = { part: run, rank: ranks.precious, lastAt: podsLastAt, surplus: false };
      const surplus = after >= pastRunsStored.ofContainer;
      const ordinary = { part: run, rank: ranks.ordinary, lastAt: run.lastAt, surplus };
      if (landmarks.has(run)) kept.push(precious);
      else if (firstCrashes.has(run)) kinds[run.examined ? 'loops' : 'unexamined'].push(precious);
      else kinds[run.examined ? 'ordinary' : 'unexamined'].push(ordinary);
    }
  }
  for (const kind of Object.values(kinds)) {
    const oldestFirst = kind.filter(({ surplus }) => !surplus).sort((a, b) => a.lastAt - b.lastAt);
    for (const candidate of oldestFirst.slice(0, -pastRunsStored.ofController)) candidate.surplus = true;
  }
  if (!watched)
    kept.push({ part: file.part, rank: ranks.controller, lastAt: lastAtOf(file), surplus: false });
  return [...Object.values(kinds).flat(), ...kept];
}

/** What may go, the least missed first. How a watched controller stands now is never among it. */
export function dispensable(
  files: ControllerFile[],
  isWatched: (key: ControllerKey) => boolean,
): Candidate[] {
  return files
    .flatMap((file) => candidatesIn(file, file.part.gone === null && isWatched(file.part.controller)))
    .sort((a, b) => a.rank - b.rank || a.lastAt - b.lastAt);
}

export function noteDropped({ ledger }: Journal, controller: ControllerPart, more: DroppedSpan[]): void {
  const joined: DroppedSpan[] = [];
  for (const span of [...controller.dropped, ...more].sort((a, b) => a.from - b.from)) {
    const last = joined.findLast(({ crashed }) => crashed === span.crashed);
    const joins = last && (span.from <= last.to + droppedSpans.joinMs || joined.length >= droppedSpans.most);
    if (joins) last.to = Math.max(last.to, span.to);
    else joined.push({ ...span });
  }
  controller.dropped = joined;
  ledger.changed(controller);
}

function drop(journal: Journal, { part }: Candidate): void {
  const file = journal.catalog.files.get(part.controller);
  if (!file) return;
  if (part.kind === 'controller')
    return partsOf(file)
      .reverse()
      .forEach((each) => journal.drop(each));
  const pod = file.pods.get(part.uid);
  journal.drop(part);
  if (part.kind === 'pod' || part.examined)
    noteDropped(journal, file.part, [
      { from: part.firstAt, to: part.lastAt, crashed: part.kind === 'run' && hasCrashed(part) },
    ]);
  if (part.kind === 'run' && pod?.part.gone && pod.runs.size === 0) journal.drop(pod.part);
}

/** Drops the oldest rows of the parts that outlive retention. */
function expireRows(journal: Journal, before: number): void {
  const { cluster, files } = journal.catalog;
  const parts: Part[] = cluster ? [cluster] : [];
  for (const { part, pods } of files.values()) {
    parts.push(part);
    for (const pod of pods.values()) parts.push(pod.part);
  }
  const due = parts.filter((part) => (expiredUntil.get(part) ?? part.firstAt) < before - expiry.everyMs);
  if (due.length === 0) return;
  const nodes = new Set(parts.map((part) => part.kind === 'pod' && `node ${part.node}`));
  const stillHolds = ({ subject, state }: IndexEntry): boolean => {
    if (subject.startsWith('spot ')) return state !== states.gone;
    return subject.startsWith('node ') ? nodes.has(subject) : !isStatement(subject);
  };
  for (const part of due.slice(0, expiry.partsAtOnce)) {
    expiredUntil.set(part, before);
    journal.seriesOf(part).expire(before, stillHolds);
    if (part.kind === 'controller') part.dropped = part.dropped.filter(({ to }) => to >= before);
  }
}

/** Drops what is too old or repeats too often, and then what does not fit on the disk or in memory. */
export function prune(
  journal: Journal,
  { maxAgeMs, maxBytes }: Retention,
  now: number,
  isWatched: (key: ControllerKey) => boolean,
  maxHeldBytes: number = memoryBytes,
): void {
  const { ledger, catalog } = journal;
  const before = now - maxAgeMs;
  const candidates = dispensable([...catalog.files.values()], isWatched);
  const isDue = ({ lastAt, surplus }: Candidate): boolean => surplus || lastAt < before;
  for (const candidate of candidates.filter(isDue)) drop(journal, candidate);
  expireRows(journal, before);
  ledger.forgetIncidents(before);
  journal.closeIdleParts();
  for (const candidate of candidates.filter((each) => !isDue(each))) {
    const isInTheWay = ledger.heldBytes > maxHeldBytes && ledger.holds(candidate.part);
    if (ledger.bytes > maxBytes || isInTheWay) drop(journal, candidate);
  }
}
