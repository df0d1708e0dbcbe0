import type { ControllerKey } from '../../lib/observations/key';
import type { Observation } from '../../lib/observations/observation';
import { Journal, type ControllerFile } from './journal';
import type { RunFile } from './pod-file';

export interface Retention {
  maxAgeMs: number;
  maxBytes: number;
}

export const defaultRetention: Retention = { maxAgeMs: 14 * 86_400_000, maxBytes: 2 ** 30 };

/** For a journal with no database, and for an export: well under what a recording may unpack to. */
export const memoryBytes = 128 * 2 ** 20;

/** The order in which things go when space is short. */
const ranks = { ordinary: 0, precious: 1, controller: 2 };

/** A long loop, or a large rollout, says the same thing over and over. Well above what the model keeps. */
export const pastRunsStored = { ofContainer: 50, ofController: 250 };

interface Candidate {
  rank: number;
  lastAt: number;
  /** There are enough newer ones of its kind. */
  surplus: boolean;
  drop: () => void;
}

interface Precious {
  /** The first crash of each loop. */
  firstCrashes: Set<RunFile>;
  /** Each revision's very first crash, and its last good start; and the same of its examined runs. */
  landmarks: Set<RunFile>;
}

function preciousRuns({ pods }: ControllerFile): Precious {
  const firstCrashes = new Set<RunFile>();
  const earliest = new Map<string, RunFile>();
  const goodStarts = new Map<string, RunFile>();
  for (const pod of pods.values()) {
    const looping = new Set<string>();
    for (const run of pod.runs.values()) {
      const crashed = (run.exitCode ?? 0) !== 0;
      const line = `${pod.revision} ${run.container} ${run.examined}`;
      if (crashed && !looping.has(run.container)) firstCrashes.add(run);
      if (crashed && endOf(run) < endOf(earliest.get(line))) earliest.set(line, run);
      if (crashed) looping.add(run.container);
      else if (run.exitCode === 0) looping.delete(run.container);
      // A standby's start is no measure of a leader's, so it does not displace one.
      // Nor does a run that is under way, and may yet crash.
      if (!crashed && run.wasReady)
        goodStarts.set(`${line} ${pod.heldLease} ${pod.inStatus.has(run.id)}`, run);
    }
  }
  return { firstCrashes, landmarks: new Set([...earliest.values(), ...goodStarts.values()]) };
}

/** The place of its end in the order of observations. */
function endOf(run: RunFile | undefined): number {
  return run?.statuses.get('terminated')?.seq ?? Infinity;
}

function candidatesIn(journal: Journal, file: ControllerFile, watched: boolean): Candidate[] {
  const { firstCrashes, landmarks } = preciousRuns(file);
  // Counted apart, so that thousands of pods outside a sample cannot push out the runs with evidence.
  const kinds: Record<'ordinary' | 'loops' | 'unexamined', Candidate[]> = {
    ordinary: [],
    loops: [],
    unexamined: [],
  };
  const kept: Candidate[] = [];
  for (const [uid, pod] of file.pods) {
    const past = [...pod.runs.values()].filter((run) => !pod.inStatus.has(run.id));
    const newer = new Map<string, number>();
    for (const { container } of past) newer.set(container, (newer.get(container) ?? 0) + 1);
    for (const run of past) {
      const after = (newer.get(run.container) ?? 0) - 1;
      newer.set(run.container, after);
      const drop = (): void => {
        pod.dropRun(run);
        if (pod.gone && pod.runs.size === 0) journal.dropPod(file, uid);
      };
      // The first crash explains the loop for as long as the loop goes on.
      const precious = { rank: ranks.precious, lastAt: pod.lastAt, surplus: false, drop };
      const surplus = after >= pastRunsStored.ofContainer;
      const ordinary = { rank: ranks.ordinary, lastAt: run.lastAt, surplus, drop };
      if (landmarks.has(run)) kept.push(precious);
      else if (firstCrashes.has(run)) kinds[run.examined ? 'loops' : 'unexamined'].push(precious);
      else kinds[run.examined ? 'ordinary' : 'unexamined'].push(ordinary);
    }
    if (pod.gone && pod.runs.size === 0) {
      const drop = (): void => journal.dropPod(file, uid);
      kinds.unexamined.push({ rank: ranks.ordinary, lastAt: pod.lastAt, surplus: false, drop });
    }
  }
  for (const kind of Object.values(kinds)) {
    const oldestFirst = kind.filter(({ surplus }) => !surplus).sort((a, b) => a.lastAt - b.lastAt);
    for (const candidate of oldestFirst.slice(0, -pastRunsStored.ofController)) candidate.surplus = true;
  }
  if (!watched) {
    const drop = (): void => journal.dropController(file);
    kept.push({ rank: ranks.controller, lastAt: file.lastAt, surplus: false, drop });
  }
  return [...Object.values(kinds).flat(), ...kept];
}

/** Drops what is too old or repeats too often, and then what does not fit. How a watched controller stands now always stays. */
export function prune(
  journal: Journal,
  { maxAgeMs, maxBytes }: Retention,
  now: number,
  isWatched: (key: ControllerKey) => boolean,
): void {
  const before = now - maxAgeMs;
  const candidates = [...journal.files]
    .flatMap((file) =>
      candidatesIn(journal, file, journal.present.get(file.key) === file && isWatched(file.key)),
    )
    .sort((a, b) => a.rank - b.rank || a.lastAt - b.lastAt);
  const isDue = ({ lastAt, surplus }: Candidate): boolean => surplus || lastAt < before;
  for (const { drop } of candidates.filter(isDue)) drop();

  const nodes = new Set<string>();
  for (const { pods, facts, statements } of journal.files) {
    facts.expire(before, () => true);
    statements.expire(before, () => false);
    for (const pod of pods.values()) {
      pod.events.expire(before, () => false);
      nodes.add(`node ${pod.node}`);
    }
  }
  journal.cluster.expire(before, (name) => !name.startsWith('node ') || nodes.has(name));

  for (const each of candidates) if (!isDue(each) && journal.ledger.bytes > maxBytes) each.drop();
}

/** A copy in memory. Where it would not fit, it loses what retention would drop first. */
export function condense(observations: Iterable<Observation>, maxBytes: number = memoryBytes): Journal {
  const journal = new Journal();
  const target = { maxAgeMs: Infinity, maxBytes: maxBytes * 0.8 };
  let pruneAt = maxBytes;
  for (const observation of observations) {
    journal.add(observation);
    if (journal.ledger.bytes <= pruneAt) continue;
    prune(journal, target, observation.at, () => true);
    journal.isThinned = true;
    pruneAt = Math.max(maxBytes, journal.ledger.bytes * 1.1);
  }
  return journal;
}
