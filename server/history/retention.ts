import type { ControllerKey } from '../../lib/observations/facts';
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

interface Candidate {
  rank: number;
  lastAt: number;
  drop: () => void;
}

/** The first crash of each loop, and each revision's last good start. */
function preciousRuns({ pods }: ControllerFile): Set<RunFile> {
  const firstCrashes: RunFile[] = [];
  const goodStarts = new Map<string, RunFile>();
  for (const pod of pods.values()) {
    const looping = new Set<string>();
    for (const run of pod.runs.values()) {
      const crashed = (run.exitCode ?? 0) !== 0;
      if (crashed && !looping.has(run.container)) firstCrashes.push(run);
      if (crashed) looping.add(run.container);
      else if (run.exitCode === 0) looping.delete(run.container);
      // A standby's start is no measure of a leader's, so it does not displace one.
      if (!crashed && run.wasReady) goodStarts.set(`${pod.revision} ${run.container} ${pod.heldLease}`, run);
    }
  }
  return new Set([...firstCrashes, ...goodStarts.values()]);
}

function* candidatesIn(journal: Journal, file: ControllerFile, watched: boolean): Generator<Candidate> {
  const precious = preciousRuns(file);
  for (const [uid, pod] of file.pods) {
    for (const run of pod.runs.values()) {
      if (pod.inStatus.has(run.id)) continue;
      const drop = (): void => {
        pod.dropRun(run);
        if (pod.gone && pod.runs.size === 0) journal.dropPod(file, uid);
      };
      // The first crash explains the loop for as long as the loop goes on.
      if (precious.has(run)) yield { rank: ranks.precious, lastAt: pod.lastAt, drop };
      else yield { rank: ranks.ordinary, lastAt: run.lastAt, drop };
    }
    if (pod.gone && pod.runs.size === 0)
      yield { rank: ranks.ordinary, lastAt: pod.lastAt, drop: () => journal.dropPod(file, uid) };
  }
  if (!watched)
    yield { rank: ranks.controller, lastAt: file.lastAt, drop: () => journal.dropController(file) };
}

/** Drops what is too old, and then what does not fit. How a watched controller stands now always stays. */
export function prune(
  journal: Journal,
  { maxAgeMs, maxBytes }: Retention,
  now: number,
  isWatched: (key: ControllerKey) => boolean,
): void {
  const before = now - maxAgeMs;
  const candidates = [...journal.files]
    .flatMap((file) => [
      ...candidatesIn(journal, file, journal.present.get(file.key) === file && isWatched(file.key)),
    ])
    .sort((a, b) => a.rank - b.rank || a.lastAt - b.lastAt);
  for (const { lastAt, drop } of candidates) if (lastAt < before) drop();

  const nodes = new Set<string>();
  for (const { pods, facts, remarks } of journal.files) {
    facts.expire(before, () => true);
    remarks.expire(before, () => false);
    for (const pod of pods.values()) {
      pod.events.expire(before, () => false);
      nodes.add(`node ${pod.node}`);
    }
  }
  journal.cluster.expire(before, (name) => !name.startsWith('node ') || nodes.has(name));

  for (const { lastAt, drop } of candidates) if (lastAt >= before && journal.ledger.bytes > maxBytes) drop();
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
    pruneAt = Math.max(maxBytes, journal.ledger.bytes * 1.1);
  }
  return journal;
}
