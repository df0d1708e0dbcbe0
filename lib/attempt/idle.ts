import type { KeptLine } from '../model/kept-log';
import type { NodeState } from '../model/state';
import type { AttemptFacts } from './facts';
import { isInCharge, type Election } from './election';
import type { Sync } from './sync';

/** A stretch in which a started controller did nothing, though work is known to have waited for it. */
export interface Idle {
  from: number;
  /** Null while it lasts. */
  to: number | null;
  /** `from` is the end of its sync, and not merely its last start-up line. */
  afterSync: boolean;
  /** The line with which it went to work. */
  firstWork: KeptLine | null;
  waiting:
    | { kind: 'node'; node: string; readyAt: number | null; message: string | null }
    | { kind: 'queue'; queue: string; depth: number }
    | { kind: 'first-work' };
}

const shortestIdleMs = 5000;
const kubeletLagMs = 6000;

/** Work that shows up later than this was probably not there at the start. */
const longestIdleMs = 120_000;

const cniConfiguration = /\/cni(?:\/[\w.-]{1,40})?\/net\.d(?:\/|$)|^\/etc\/cni\/?$/;

function activity({ lines }: AttemptFacts): KeptLine[] {
  return lines.filter((line) => line.at !== null && line.milestone === null && !line.trace);
}

function forNode(facts: AttemptFacts, sync: Sync, node: NodeState | null): Idle | null {
  const { pod, startedAt, until } = facts;
  const ready = node?.fact.ready;
  const writesConfiguration = pod?.containers.some(({ hostPaths }) =>
    hostPaths.some((path) => cniConfiguration.test(path)),
  );
  if (!node || !ready || !writesConfiguration || startedAt === null || sync.state === 'pending') return null;
  const readyAt = ready.status === 'True' ? ready.changedAt : null;
  const isOver = readyAt !== null && readyAt > startedAt && readyAt - startedAt <= longestIdleMs;
  const notReadySinceItsStart =
    node.networkNotReady !== null && (ready.changedAt ?? 0) <= startedAt + longestIdleMs;
  if (facts.container?.role === 'init' || !(readyAt === null ? notReadySinceItsStart : isOver)) return null;

  // The node's condition is dated in whole seconds, and follows the agent's work.
  const end = readyAt === null ? until : readyAt + 1000;
  const lines = activity(facts).filter((line) => (line.at ?? 0) <= end);
  const pauseBefore = (line: KeptLine, index: number): number =>
    (line.at ?? 0) - Math.max(lines[index - 1]?.at ?? startedAt, sync.finishedAt ?? 0);
  const index = lines.findLastIndex((line, position) => pauseBefore(line, position) >= shortestIdleMs);
  const firstWork = readyAt === null ? null : (lines[index] ?? null);
  // Having joined late, whyz has only the timing to tie the node to this agent.
  if (
    readyAt !== null &&
    node.networkNotReady === null &&
    readyAt - (firstWork?.at ?? -Infinity) > kubeletLagMs
  )
    return null;

  const lastBefore = firstWork ? lines[index - 1] : lines.at(-1);
  // One that says what it waits for is not idle.
  if (/\bwaiting (?:for|on)\b/i.test(lastBefore?.record.message ?? '')) return null;
  const from = Math.max(lastBefore?.at ?? startedAt, sync.finishedAt ?? 0);
  const to = firstWork?.at ?? readyAt;
  // A kubelet takes up to 5 s to notice the configuration, so without a line to end it the gap must be longer.
  if ((to ?? until) - from < shortestIdleMs + (firstWork ? 0 : 10_000)) return null;
  const waiting = {
    kind: 'node',
    node: node.fact.name,
    readyAt: readyAt && Math.max(readyAt, to ?? 0),
    message: node.networkNotReady,
  } as const;
  return { from, to, afterSync: sync.finishedAt !== null, firstWork, waiting };
}

function forQueue({ run }: AttemptFacts, from: number): Idle | null {
  for (const [queue, samples] of run?.metrics.queues ?? []) {
    const reading = run?.metrics.latest?.queues.find(({ name }) => name === queue);
    // A depth from Prometheus's past says nothing of work.
    const after = samples.filter(({ at, isPast }) => at >= from && !isPast);
    const workedAt = after.findIndex(({ workCount, working }) => (workCount ?? 1) > 0 || working);
    const untouched = (workedAt < 0 ? after : after.slice(0, workedAt)).filter(
      ({ depth }) => (depth ?? 0) > 0,
    );
    const [first, last] = [untouched[0], untouched.at(-1)];
    if (!reading || !first || !last || last.at - first.at < shortestIdleMs) continue;
    const waiting = { kind: 'queue', queue, depth: last.depth ?? 0 } as const;
    return { from: first.at, to: after[workedAt]?.at ?? null, afterSync: true, firstWork: null, waiting };
  }
  return null;
}

function forFirstWork({ settings, lines }: AttemptFacts, from: number): Idle | null {
  const text = settings.firstWork;
  const firstWork = text ? lines.find((line) => line.text.includes(text)) : undefined;
  const to = firstWork?.at ?? null;
  if (!firstWork || to === null || to - from < shortestIdleMs || to - from > longestIdleMs) return null;
  return { from, to, afterSync: true, firstWork, waiting: { kind: 'first-work' } };
}

export function readIdle(
  facts: AttemptFacts,
  election: Election | null,
  sync: Sync,
  node: NodeState | null,
): Idle | null {
  if (!facts.run || facts.crashed || !isInCharge(election)) return null;
  const byNode = facts.isLatest ? forNode(facts, sync, node) : null;
  if (byNode || sync.finishedAt === null) return byNode;
  const from = Math.max(sync.finishedAt, election?.acquiredAt ?? 0);
  return forQueue(facts, from) ?? forFirstWork(facts, from);
}
