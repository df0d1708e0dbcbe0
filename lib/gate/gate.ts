import { formatDuration, listOf } from '../text/format';
import { describeSample } from '../view/summary-rollout';
import type { CauseId, PlacedFinding } from '../view/finding';
import { degradationsOf, partsOf } from './degraded';
import { haltOf, lastingCause, newCauses, type CausesSince } from './fail-early';
import { isObserved, newPodsOf, type GateInput } from './input';
import { readinessOf, type Proof } from './working';

export interface GateLimits {
  holdMs: number;
  timeoutMs: number;
}

export interface Decision {
  state: 'waiting' | 'holding' | 'succeeded' | 'failed' | 'timed-out';
  /** One or two sentences, which change only when the state does. */
  message: string;
  /** The new revision's, never an old pod's. */
  cause: PlacedFinding<CauseId> | null;
  judgedByReadiness: boolean;
}

interface Streak {
  of: string;
  since: number;
}

/** What one decision hands to the next. */
export interface GateMemory {
  startedAt: number;
  lookedAt: number;
  spec: Streak | null;
  working: Streak | null;
  causes: CausesSince;
  degradedSince: number | null;
}

/** After a change the watches catch up one by one, and until then the last revision's failures look new. */
const settleMs = 3000;
/** A longer time between two looks, as when a laptop sleeps, was not watched. */
const longestGapMs = 10_000;
/** A role or a CRD may be applied a moment after the workload. */
const degradedPatienceMs = 20_000;

export function openGate(now: number): GateMemory {
  return { startedAt: now, lookedAt: now, spec: null, working: null, causes: {}, degradedSince: null };
}

function extend(streak: Streak | null, facts: unknown[], now: number): Streak {
  const of = JSON.stringify(facts);
  return streak?.of === of ? streak : { of, since: now };
}

function decision(state: Decision['state'], message: string, cause: Decision['cause'] = null): Decision {
  return { state, message, cause, judgedByReadiness: false };
}

function proofText({ basis, leader }: Proof, isPartly: boolean): string {
  if (basis === 'no-pods') return 'The rollout is complete, but the workload wants no pods.';
  const lease = leader ? `, and ${leader} holds the lease` : '';
  return basis === 'workers'
    ? `${isPartly ? 'It has its workers' : 'Every control loop has its workers'}${lease}.`
    : `The new pods are Ready${lease}. whyz cannot see their sync, so it judged by readiness alone.`;
}

function look(earlier: GateMemory, input: GateInput, holdMs: number): [Decision, GateMemory] {
  const { now, subject, stale } = input;
  const blank = { ...openGate(now), startedAt: earlier.startedAt };
  if (stale) return [decision('waiting', `Waiting for current data: ${stale}`), blank];
  const watched = now - earlier.lookedAt > longestGapMs ? blank : earlier;

  const revision = subject?.detail.rollout?.revision;
  const spec = extend(
    watched.spec,
    [subject?.workload.uid, subject?.workload.rollout?.generation, revision],
    now,
  );
  const kept = spec === watched.spec ? watched : blank;
  const isSettled = now - spec.since >= settleMs;
  if (!subject) return [decision(isSettled ? 'failed' : 'waiting', 'It was deleted.'), { ...blank, spec }];

  const pods = newPodsOf(subject);
  const readiness = readinessOf(subject, pods, input);
  const { brought, inherited } = degradationsOf(subject, pods);
  if (brought[0] && isObserved(subject.workload) && !pods.some(({ state }) => state === 'failing')) {
    const degradedSince = kept.degradedSince ?? now;
    const found =
      now - degradedSince >= degradedPatienceMs
        ? decision(
            'failed',
            `A part of the new revision is out, and whyz did not see it out before. ${brought[0].summary}`,
          )
        : decision('waiting', `Waiting for a part that is out to come back: ${listOf(partsOf(brought))}.`);
    return [found, { ...blank, spec, degradedSince }];
  }
  if ('proof' in readiness) {
    const { proof } = readiness;
    // A restart or a replaced pod between two looks must not pass for steady work.
    const { sample } = subject.detail;
    const restarts = sample ? subject.detail.restarts : pods.reduce((sum, pod) => sum + pod.restarts, 0);
    const names = pods.map(({ name }) => name).sort();
    const working = extend(kept.working, [proof.leader, restarts, names], now);
    const state = now - working.since >= holdMs ? 'succeeded' : 'holding';
    const known =
      inherited.length > 0
        ? ` A part is out, but not because of this rollout: ${listOf(partsOf(inherited))}.`
        : '';
    const message =
      proofText(proof, inherited.length > 0) + known + (sample ? ` ${describeSample(sample)}.` : '');
    return [
      { ...decision(state, message), judgedByReadiness: proof.basis === 'readiness' },
      { ...blank, spec, working },
    ];
  }

  const current = isObserved(subject.workload) ? newCauses(subject, pods) : [];
  const causes = Object.fromEntries(current.map(({ id }) => [id, kept.causes[id] ?? now]));
  const memory = { ...blank, spec, causes };
  if (isSettled && isObserved(subject.workload)) {
    const lasting = lastingCause(subject, current, causes, now);
    const reason = lasting?.reason ?? haltOf(subject, pods);
    if (reason) return [decision('failed', reason, lasting?.cause ?? current[0]), memory];
  }
  return [decision('waiting', `Waiting for ${readiness.waitingFor}.`, current[0]), memory];
}

/** One step of `whyz wait`: what to say now, and what to remember for the next. */
export function decide(memory: GateMemory, input: GateInput, limits: GateLimits): [Decision, GateMemory] {
  const [found, next] = look(memory, input, limits.holdMs);
  if (isFinal(found) || input.now - memory.startedAt < limits.timeoutMs) return [found, next];
  const detail =
    found.state === 'holding'
      ? `It was working, but not yet for the hold of ${formatDuration(limits.holdMs)}.`
      : found.message;
  const message = `The timeout of ${formatDuration(limits.timeoutMs)} has passed. ${detail}`;
  return [decision('timed-out', message, found.cause), next];
}

export function isFinal({ state }: Decision): boolean {
  return state !== 'waiting' && state !== 'holding';
}
