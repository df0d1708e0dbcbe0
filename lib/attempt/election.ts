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

export function holdsLease(pod: PodFact, lease: LeaseFact): boolean {
  const hostname = lease.holder?.split('_')[0];
  return hostname === pod.name || (pod.hostNetwork && hostname === pod.node);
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

  const lease =
    leaseNamedIn(acquired ?? started, context.leases) ??
    context.leases.find((candidate) => pod !== null && holdsLease(pod, candidate)) ??
    context.leases[0] ??
    null;
  const inOwnName = lease !== null && pod !== null && holdsLease(pod, lease);
  const sinceThisRun = (lease?.acquiredAt ?? 0) >= (started?.at ?? facts.startedAt ?? 0);
  const byLease = inOwnName && sinceThisRun && facts.endedAt === null;
  const election = { startedAt: started?.at ?? null, lease };

  if (acquired || gauge === true || byLease) {
    return { ...election, role: 'leader', acquiredAt: acquired?.at ?? (byLease ? lease.acquiredAt : null) };
  }
  const anotherLeads = lease
    ? Boolean(lease.holder) && !inOwnName && !context.gonePods.some((gone) => holdsLease(gone, lease))
    : facts.until - (started?.at ?? facts.startedAt ?? facts.until) > presumedStandbyAfterMs;
  return { ...election, role: anotherLeads ? 'standby' : 'waiting', acquiredAt: null };
}
