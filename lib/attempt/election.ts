import { holderIsNodeOf, holderIsPod } from '../kube/ownership';
import type { KeptLine } from '../model/kept-log';
import type { LeaseFact, PodFact } from '../observations/facts';
import type { AttemptFacts } from './attempt';

export interface Election {
  /** `waiting`: nobody else is known to lead, as when a dead run's lease has yet to expire. */
  role: 'leader' | 'standby' | 'waiting';
  startedAt: number | null;
  acquiredAt: number | null;
  lease: LeaseFact | null;
}

export interface LeaseContext {
  leases: LeaseFact[];
  /** The controller's deleted pods: a lease in their name has no live holder. */
  gonePods: PodFact[];
}

/** Longer than the default lease plus a retry: a lone candidate would have won by now. */
const presumedStandbyAfterMs = 20_000;

export const aboutElection = /lease|resource lock|leader election/i;

export function holdsLease(pod: PodFact, { holder }: LeaseFact): boolean {
  return holder !== null && (holderIsPod(holder, pod) || holderIsNodeOf(holder, pod));
}

/** Twice its duration allows for clocks that differ, and for renewals that whyz does not relay. */
export function hasLapsed({ renewedAt, durationMs }: LeaseFact, now: number): boolean {
  return renewedAt !== null && durationMs !== null && now - renewedAt > 2 * durationMs + 5000;
}

function isPresumedStandby(
  { lines, until, startedAt }: AttemptFacts,
  started: KeptLine | undefined,
): boolean {
  const failsLately = ({ record, at }: KeptLine): boolean =>
    record.level === 'error' &&
    aboutElection.test(record.message) &&
    until - (at ?? until) <= presumedStandbyAfterMs;
  return until - (started?.at ?? startedAt ?? until) > presumedStandbyAfterMs && !lines.some(failsLately);
}

function leaseNamedIn(line: KeptLine | undefined, leases: LeaseFact[]): LeaseFact | undefined {
  const name = line?.milestone && 'lease' in line.milestone ? line.milestone.lease : null;
  return leases.find((lease) => `${lease.namespace}/${lease.name}` === name);
}

/** Null for a process that shows no sign of taking part in an election. */
export function readElection(facts: AttemptFacts, context: LeaseContext): Election | null {
  const { pod, run, lines } = facts;
  const started = lines.find((line) => line.milestone?.kind === 'election-started');
  const acquired = lines.find((line) => line.milestone?.kind === 'lease-acquired');
  const gauge = run?.metrics.latest?.leader ?? null;
  if (!started && !acquired && gauge === null) return null;

  const freshestFirst = context.leases.toSorted((a, b) => (b.renewedAt ?? 0) - (a.renewedAt ?? 0));
  const lease =
    leaseNamedIn(acquired ?? started, context.leases) ??
    freshestFirst.find((candidate) => pod !== null && holdsLease(pod, candidate)) ??
    freshestFirst[0] ??
    null;
  const inOwnName = lease !== null && pod !== null && holdsLease(pod, lease);
  const sinceThisRun = (lease?.acquiredAt ?? 0) >= (started?.at ?? facts.startedAt ?? 0);
  const byLease = inOwnName && sinceThisRun && facts.endedAt === null;
  const election = { startedAt: started?.at ?? null, lease };

  if (acquired || gauge === true || byLease) {
    // The gauge can arrive first, and a warm standby's wait for the lease is no part of its sync.
    const acquiredAt = acquired?.at ?? (byLease ? lease.acquiredAt : null) ?? run?.metrics.tookOverAt ?? null;
    return { ...election, role: 'leader', acquiredAt };
  }
  const anotherLeads = lease
    ? Boolean(lease.holder) &&
      !inOwnName &&
      !hasLapsed(lease, facts.until) &&
      !context.gonePods.some((gone) => holdsLease(gone, lease))
    : isPresumedStandby(facts, started);
  return { ...election, role: anotherLeads ? 'standby' : 'waiting', acquiredAt: null };
}
