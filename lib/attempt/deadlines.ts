import { parseGoDuration } from '../parse/duration';
import { flagValue } from '../parse/flags';
import { inferred, measured, type Known } from '../view/basis';
import type { Deadline } from '../view/phases';
import type { AttemptFacts } from './facts';
import { isInCharge, type Election } from './election';
import { frameworksOf } from './frameworks';
import { earliestKillMs, probeFailure, type ProbeKill } from './probe-kill';
import type { Sync } from './sync';

/** How long a sync that timed out was allowed to take. */
export function timedOutAfterMs({ timeout, informers, startedAt }: Sync): number | null {
  const loop = timeout?.milestone?.kind === 'sync-timed-out' ? timeout.milestone.loop : null;
  const since = informers.find((informer) => loop !== null && informer.loop === loop)?.startedAt ?? startedAt;
  return timeout?.at == null || since === null ? null : Math.round((timeout.at - since) / 1000) * 1000;
}

/** Null where nothing suggests that the wait has a timeout: many have none. */
export function syncTimeout(
  facts: AttemptFacts,
  sync: Sync,
  earlierTimeoutMs: number | null,
): Known<number> | null {
  if (facts.settings.syncTimeoutMs)
    return measured(facts.settings.syncTimeoutMs, 'the whyz/sync-timeout setting');
  const flag = parseGoDuration(
    flagValue(facts.container?.args ?? [], /(?:cache|informer)s?[-_]?sync[-_]?timeout/i) ?? '',
  );
  if (flag) return measured(flag, 'its command line');
  const own = timedOutAfterMs(sync);
  if (own) return measured(own, 'when it gave up');
  if (earlierTimeoutMs) return inferred(earlierTimeoutMs, 'when an earlier run gave up');
  const framework = frameworksOf(facts).find(({ syncTimeoutMs }) => syncTimeoutMs);
  return framework?.syncTimeoutMs
    ? inferred(framework.syncTimeoutMs, `${framework.name}’s default, assumed`)
    : null;
}

function syncDeadline(facts: AttemptFacts, signs: Signs): Deadline | null {
  const { sync, election } = signs;
  const timeout = syncTimeout(facts, sync, signs.earlierTimeoutMs);
  if (!timeout || sync.startedAt === null || sync.state === 'unseen') return null;
  if (!isInCharge(election) && !sync.timeout) return null;
  const startedAt = sync.timeout ? sync.startedAt : Math.max(sync.startedAt, election?.acquiredAt ?? 0);
  const dueAt = startedAt + timeout.value;
  const stoppedAt = sync.finishedAt ?? sync.timeout?.at ?? facts.endedAt;
  // A wait that outlives a guessed timeout has disproved the guess.
  if (timeout.basis === 'inferred' && (stoppedAt ?? facts.until) > dueAt + 5000) return null;
  return {
    id: 'cache-sync',
    label: 'Cache sync timeout',
    startedAt,
    dueAt,
    stoppedAt,
    basis: timeout.basis,
    from: timeout.from,
  };
}

/** A probe's budget runs only while the probe is failing from the very start. */
function probeDeadline(facts: AttemptFacts, probeKill: ProbeKill | null): Deadline | null {
  const { container, run, startedAt } = facts;
  if (!container || !run || startedAt === null) return null;
  const probe = probeKill?.probe ?? (container.probes.startup ? 'startup' : 'liveness');
  const spec = container.probes[probe];
  if (!spec) return null;

  const failures =
    probeFailure(facts, probe)?.times.filter((at) => at > startedAt && at <= facts.until) ?? [];
  const dueAt = startedAt + earliestKillMs(spec);
  let stoppedAt = facts.endedAt;
  if (run.readyAt !== null) {
    // The last failure before Ready is the least that the start is known to have used.
    const { readyAt } = run;
    stoppedAt = failures.findLast((at) => at <= readyAt && at <= dueAt) ?? null;
    if (stoppedAt === null) return null;
  } else if (!probeKill) {
    const neverAnswered =
      run.readyz.overall.length > 0 && run.readyz.overall.every((span) => span.state === 'no-answer');
    const samePort =
      spec.http !== null && spec.http.port === (container.probes.readiness?.http ?? spec.http).port;
    const failedLately = failures.some((at) => facts.until - at <= 2 * spec.periodMs);
    if ((!failedLately && !(neverAnswered && samePort)) || facts.until > dueAt + 60_000) return null;
  }
  const label = probe === 'startup' ? 'Startup probe budget' : 'Liveness probe budget';
  const from = 'the earliest that the probe’s delay, period and failure threshold allow a kill';
  return { id: `${probe}-probe`, label, startedAt, dueAt, stoppedAt, basis: 'measured', from };
}

function backOffDeadline({ run, endedAt, isLatest }: AttemptFacts): Deadline | null {
  if (!isLatest || endedAt === null || run?.backOffMs == null) return null;
  const dueAt = endedAt + run.backOffMs;
  const from = 'the kubelet’s back-off message';
  return {
    id: 'back-off',
    label: 'Next retry',
    startedAt: endedAt,
    dueAt,
    stoppedAt: null,
    basis: 'measured',
    from,
  };
}

interface Signs {
  election: Election | null;
  sync: Sync;
  probeKill: ProbeKill | null;
  earlierTimeoutMs: number | null;
}

export function readDeadlines(facts: AttemptFacts, signs: Signs): Deadline[] {
  const deadlines = [
    syncDeadline(facts, signs),
    probeDeadline(facts, signs.probeKill),
    backOffDeadline(facts),
  ];
  return deadlines.filter((deadline) => deadline !== null);
}
