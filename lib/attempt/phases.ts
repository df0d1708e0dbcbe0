import type { PodFact } from '../observations/facts';
import type { Phase, PhaseId } from '../view/phases';
import type { AttemptFacts } from './facts';
import { isInCharge, type Election } from './election';
import type { Idle } from './idle';
import type { Sync } from './sync';

/** The start of a phase. It lasts until the next mark. */
interface Mark {
  id: PhaseId;
  at: number | null | undefined;
  from: string;
  inferred?: boolean;
}

function conditionTrueAt(pod: PodFact, type: string): number | null {
  return (
    pod.conditions.find((condition) => condition.type === type && condition.status === 'True')?.changedAt ??
    null
  );
}

function podMarks(facts: AttemptFacts): Mark[] {
  const { pod, container, run } = facts;
  if (!pod || (run?.restart ?? container?.restartCount ?? 0) > 0) return [];
  const firstInit = pod.containers.find((other) => other.role !== 'main');
  const initState = firstInit && firstInit !== container ? (firstInit.lastState ?? firstInit.state) : null;
  const pulling = facts.events.find((event) => event.reason === 'Pulling');
  const marks: Mark[] = [
    { id: 'scheduling', at: pod.createdAt, from: 'the pod’s creation time' },
    { id: 'sandbox', at: conditionTrueAt(pod, 'PodScheduled'), from: 'the PodScheduled condition' },
    {
      id: 'init',
      at: initState && initState.kind !== 'waiting' ? initState.startedAt : null,
      from: 'init container status',
    },
    { id: 'image-pull', at: pulling?.firstAt, from: 'the Pulling event' },
  ];
  return marks.filter((mark) => mark.at != null && mark.at <= (facts.startedAt ?? Infinity));
}

function firstWorkMark(facts: AttemptFacts, sync: Sync, idle: Idle | null): Mark {
  if (idle?.waiting.kind === 'node')
    return { id: 'working', at: idle.to, from: 'its node turning Ready just after', inferred: true };
  const text = facts.settings.firstWork;
  if (text) {
    const line = facts.lines.find((candidate) => candidate.text.includes(text));
    return { id: 'working', at: line?.at, from: 'its first-work log line' };
  }
  // Only a scrape made while the start was watched dates the first work; a late one dates our arrival.
  const seen = Math.min(...(facts.run?.metrics.workSeenAt.values() ?? []));
  const watched = sync.finishedAt !== null && (facts.run?.polledSince ?? Infinity) <= sync.finishedAt + 2000;
  const at = watched && Number.isFinite(seen) ? seen : null;
  return { id: 'working', at, from: 'the first scrape that showed a reconcile', inferred: true };
}

function processMarks(facts: AttemptFacts, election: Election | null, sync: Sync, idle: Idle | null): Mark[] {
  const leads = isInCharge(election);
  const sourcesFirst =
    election?.startedAt != null && sync.startedAt !== null && sync.startedAt < election.startedAt;
  const syncStart = sourcesFirst && sync.finishedAt !== null && sync.finishedAt <= (election.startedAt ?? 0);
  const marks: Mark[] = [{ id: 'process', at: facts.startedAt, from: 'container status' }];
  if (syncStart) marks.push({ id: 'sync', at: sync.startedAt, from: 'its log' });
  marks.push({ id: 'election', at: election?.startedAt, from: 'its log' });
  if (!leads) return marks;

  const led = election?.acquiredAt ?? 0;
  if (!syncStart && sync.startedAt !== null)
    marks.push({ id: 'sync', at: Math.max(sync.startedAt, led), from: 'its log' });
  if (sync.finishedAt !== null) {
    const from = sync.inferredFrom ?? 'its log';
    marks.push({
      id: 'workers',
      at: Math.max(sync.finishedAt, led),
      from,
      inferred: sync.inferredFrom !== null,
    });
  } else if (sync.startedAt === null && election?.acquiredAt != null) {
    marks.push({
      id: 'workers',
      at: led,
      from: 'its taking the lease; it logs nothing about sync',
      inferred: true,
    });
  }
  if (sync.state !== 'pending') marks.push(firstWorkMark(facts, sync, idle));
  return marks;
}

/** The phases that there is evidence for, in order and without gaps. */
export function readPhases(
  facts: AttemptFacts,
  election: Election | null,
  sync: Sync,
  idle: Idle | null,
): Phase[] {
  const marks = [
    ...podMarks(facts).sort((a, b) => (a.at ?? 0) - (b.at ?? 0)),
    ...processMarks(facts, election, sync, idle),
  ];
  const phases: Phase[] = [];
  for (const { id, at, from, inferred } of marks) {
    if (at == null) continue;
    const previous = phases.at(-1);
    const startedAt = Math.max(at, previous?.startedAt ?? at);
    if (previous) Object.assign(previous, { endedAt: startedAt, outcome: 'done' });
    phases.push({
      id,
      startedAt,
      endedAt: null,
      outcome: 'running',
      basis: inferred ? 'inferred' : 'measured',
      from,
    });
  }
  const last = phases.at(-1);
  if (last && facts.endedAt !== null) {
    last.endedAt = Math.max(facts.endedAt, last.startedAt);
    last.outcome = facts.crashed ? 'failed' : 'done';
  } else if (last?.id === 'process' && facts.ready && facts.run?.readyAt != null) {
    // Nothing more can be seen of this start, so Ready is the only end that it has.
    Object.assign(last, { endedAt: Math.max(facts.run.readyAt, last.startedAt), outcome: 'done' });
  }
  return phases;
}
