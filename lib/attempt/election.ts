import { holderIsNodeOf, holderIsPod } from '../kube/ownership';
import type { KeptLine } from '../model/kept-log';
import type { LeaseFact, PodFact } from '../observations/facts';
import type { AttemptFacts } from './facts';
import { electionTraitsOf } from './frameworks';

export interface Election {
  /**
   * `waiting`: nobody else is known to lead, as when a dead run's lease has yet to expire.
   * `follower`: it holds no lease, and works all the same.
   */
  role: 'leader' | 'follower' | 'standby' | 'waiting';
  startedAt: number | null;
  acquiredAt: number | null;
  lease: LeaseFact | null;
  /** For a standby of the wanted revision: the older pod that leads, and that the rollout has kept. */
  waitsFor: PodFact | null;
}

export interface LeaseContext {
  leases: LeaseFact[];
  /** The controller's deleted pods: a lease in their name has no live holder. */
  gonePods: PodFact[];
  /** Null unless the pod at hand is to replace it. */
  oldLeader: PodFact | null;
}

/** Longer than the default lease plus a retry: a lone candidate would have won by now. */
const presumedStandbyAfterMs = 20_000;

export const aboutElection = /lease|resource lock|leader election/i;

/** Whether the process is meant to be working. */
export function isInCharge(election: Election | null): boolean {
  return election === null || election.role === 'leader' || election.role === 'follower';
}

export function holdsLease(pod: PodFact, { holder }: LeaseFact): boolean {
  return holder !== null && (holderIsPod(holder, pod) || holderIsNodeOf(holder, pod));
}

/** Twice its duration allows for clocks that differ, and for renewals that whyz does not relay. */
export function hasLapsed({ renewedAt, heldUntil = 0, durationMs }: LeaseFact, now: number): boolean {
  return (
    renewedAt !== null && durationMs !== null && now - Math.max(renewedAt, heldUntil) > 2 * durationMs + 5000
  );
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

interface Terms {
  /** The line with which it came to lead, if it still does. */
  acquired: KeptLine | undefined;
  /** When it last ceased to. */
  lostAt: number;
  /** It says that another leads. */
  yields: boolean;
}

/** A process may hold several leases, and lose and win each again. One that stops is known by its last term. */
function termsOf({ lines, pod, workload, endedAt }: AttemptFacts): Terms {
  const isOver =
    endedAt !== null || lines.findLast(({ milestone }) => milestone)?.milestone?.kind === 'shutdown';
  const held = new Set<string | null>();
  const terms: Terms = { acquired: undefined, lostAt: -Infinity, yields: false };
  for (const line of lines) {
    const { milestone } = line;
    const holder = milestone?.kind === 'leader-seen' ? milestone.holder : undefined;
    const isSelf = Boolean(holder && pod && holderIsPod(holder, pod));
    // An identity that is no pod's name may be its own.
    const isOther =
      holder === null || (!isSelf && Boolean(workload && holder?.startsWith(`${workload.name}-`)));
    if (milestone?.kind === 'lease-acquired' || isSelf) {
      held.add(milestone?.kind === 'lease-acquired' ? milestone.lease : null);
      Object.assign(terms, { acquired: terms.acquired ?? line, yields: false });
    } else if ((milestone?.kind === 'lease-lost' || isOther) && !(isOver && terms.acquired)) {
      const lease = milestone?.kind === 'lease-lost' ? milestone.lease : null;
      if (lease === null) held.clear();
      for (const name of [lease, null]) held.delete(name);
      if (held.size === 0)
        Object.assign(terms, { acquired: undefined, lostAt: line.at ?? 0, yields: isOther });
    }
  }
  return terms;
}

/** Null for a process that shows no sign of taking part in an election. */
export function readElection(facts: AttemptFacts, context: LeaseContext): Election | null {
  const { pod, run, lines } = facts;
  const started = lines.find((line) => line.milestone?.kind === 'election-started');
  const { acquired, lostAt, yields } = termsOf(facts);
  const gauge = (run?.metrics.latestAt ?? 0) > lostAt ? (run?.metrics.latest?.leader ?? null) : null;
  if (!started && !acquired && gauge === null && lostAt === -Infinity) return null;

  const freshestFirst = context.leases.toSorted((a, b) => (b.renewedAt ?? 0) - (a.renewedAt ?? 0));
  const lease =
    leaseNamedIn(acquired ?? started, context.leases) ??
    freshestFirst.find((candidate) => pod !== null && holdsLease(pod, candidate)) ??
    freshestFirst[0] ??
    null;
  const inOwnName = lease !== null && pod !== null && holdsLease(pod, lease);
  const sinceThisRun = (lease?.acquiredAt ?? 0) >= (started?.at ?? facts.startedAt ?? 0);
  const byLease = inOwnName && sinceThisRun && facts.endedAt === null && (lease.renewedAt ?? 0) > lostAt;
  const { followers } = electionTraitsOf(facts);
  const election = { startedAt: followers ? null : (started?.at ?? null), lease, waitsFor: null };

  if (acquired || gauge === true || byLease) {
    // The gauge can arrive first, and a warm standby's wait for the lease is no part of its sync.
    const acquiredAt = acquired?.at ?? (byLease ? lease.acquiredAt : null) ?? run?.metrics.tookOverAt ?? null;
    // Where followers work, winning a lease is no step of the start.
    return { ...election, role: 'leader', acquiredAt: followers ? null : acquiredAt };
  }
  const anotherLeads = lease
    ? Boolean(lease.holder) &&
      !inOwnName &&
      !hasLapsed(lease, facts.until) &&
      !context.gonePods.some((gone) => holdsLease(gone, lease))
    : isPresumedStandby(facts, started);
  const isLed = anotherLeads || yields;
  const works = followers === 'serve' || (followers === 'share' && isLed);
  const role = works ? 'follower' : isLed ? 'standby' : 'waiting';
  const { oldLeader } = context;
  const isBehindOld = role === 'standby' && lease && oldLeader && holdsLease(oldLeader, lease);
  return { ...election, role, acquiredAt: null, waitsFor: isBehindOld ? oldLeader : null };
}
