import type { KeptLine } from '../model/kept-log';
import type { Deadline } from '../view/phases';
import type { AttemptFacts } from './facts';
import { isInCharge, type Election } from './election';
import type { Sync } from './sync';

/** A start that has stopped saying anything, before it was through. */
export interface Silence {
  since: number;
  /** The last thing that it said, if it said anything. */
  lastLine: KeptLine | null;
}

/** A queue whose workers are all inside one item each. */
export interface StuckWorkers {
  queue: string;
  forMs: number;
  /** Nothing has been finished since the process started. */
  neverFinished: boolean;
}

const shortestSilenceMs = 4000;
const shortestStuckMs = 10_000;

export function readSilence(facts: AttemptFacts, election: Election | null, sync: Sync): Silence | null {
  const { run, lines, startedAt, until } = facts;
  if (!run || run.withoutStatus || run.logReadAt === null || run.signals.log?.available === false)
    return null;
  if (sync.state === 'synced' && run.readyAt !== null) return null;
  if ((sync.state === 'unseen' && run.readyAt !== null) || !isInCharge(election)) return null;

  // What a process says on being told to stop is not activity, and nor is what our probes make it say.
  const stopping = lines.find(
    (line) => line.milestone?.kind === 'shutdown' || line.text.startsWith('SIGQUIT'),
  );
  const stoppedAt = Math.min(until, stopping?.at ?? until, killedAt(facts) ?? until);
  const lastLine =
    lines.findLast(
      (line) =>
        line.number < (stopping?.number ?? Infinity) &&
        (line.at ?? 0) <= stoppedAt &&
        line.milestone?.kind !== 'probe-echo',
    ) ?? null;
  const since = lastLine ? lastLine.at : startedAt;
  return since !== null && stoppedAt - since >= shortestSilenceMs ? { since, lastLine } : null;
}

function killedAt({ events, startedAt, endedAt }: AttemptFacts): number | null {
  const kills = events.filter((event) => event.reason === 'Killing').flatMap((event) => event.times);
  return kills.find((at) => at > (startedAt ?? 0) && at <= (endedAt ?? Infinity)) ?? null;
}

export function readStuckWorkers({ run }: AttemptFacts): StuckWorkers | null {
  const reading = run?.metrics.latest;
  for (const queue of reading?.queues ?? []) {
    const forMs = (queue.longestRunningSeconds ?? 0) * 1000;
    const loop = reading?.loops.find(({ name }) => name === (queue.loop ?? queue.name));
    const hasFreeWorker = (loop?.activeWorkers ?? 0) < (loop?.maxWorkers ?? 0);
    if (forMs >= shortestStuckMs && !hasFreeWorker)
      return { queue: queue.name, forMs, neverFinished: queue.workCount === 0 };
  }
  return null;
}

export function shareUsed({ startedAt, dueAt, stoppedAt }: Deadline, now: number): number {
  return ((stoppedAt ?? now) - startedAt) / (dueAt - startedAt);
}
