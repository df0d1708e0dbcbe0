import type { SeenEvent } from '../model/state';
import type { EventFact, ProbeFact } from '../observations/facts';
import type { AttemptFacts } from './facts';
import { eventReachMs } from './gather';
import { spanBesideEvents } from './snapshot-span';

export type KillingProbe = 'liveness' | 'startup';

export interface ProbeKill {
  probe: KillingProbe;
  killing: SeenEvent | null;
  failure: SeenEvent | null;
  /** A `Killing` event falls inside this very run. */
  certain: boolean;
}

/** API timestamps have whole seconds. */
const slackMs = 1000;

/** On SIGTERM, a process that handles it can exit 0, and a Go one that does not exits 2. Saved events give -1. */
const killExitCodes = [-1, 0, 2, 137, 143];

/** From the start until the failure that ends the run, if every probe fails. */
export function probeBudgetMs(probe: ProbeFact): number {
  return probe.initialDelayMs + probe.periodMs * probe.failureThreshold;
}

/** The first probe may come at once after the delay, and then the last comes a period sooner. */
export function earliestKillMs(probe: ProbeFact): number {
  return Math.max(probeBudgetMs(probe) - probe.periodMs, probe.timeoutMs);
}

/** Of a run that never passed. It allows for the default grace period. */
export function latestKillMs(probe: ProbeFact): number {
  return probeBudgetMs(probe) + 35_000;
}

/** The probe that an event announces a kill for. Before 1.7 the kubelet only said "unhealthy". */
export function killingProbe({
  reason,
  message,
}: Pick<EventFact, 'reason' | 'message'>): KillingProbe | null {
  if (reason !== 'Killing') return null;
  if (message.includes('failed startup probe')) return 'startup';
  return /failed liveness probe|is unhealthy, it will be killed/.test(message) ? 'liveness' : null;
}

export function probeFailure(facts: AttemptFacts, probe: KillingProbe | 'readiness'): SeenEvent | null {
  const opening = `${probe} probe `;
  const failures = facts.events.filter(
    (event) => event.reason === 'Unhealthy' && event.message.toLowerCase().includes(opening),
  );
  return failures.at(-1) ?? null;
}

export function readProbeKill(facts: AttemptFacts): ProbeKill | null {
  const { run, container } = facts;
  const { startedAt, endedAt } = spanBesideEvents(facts);
  if (!run?.end || endedAt === null || run.end.reason === 'OOMKilled') return null;
  const during = (at: number): boolean => at > (startedAt ?? 0) && at <= endedAt + slackMs;

  for (const probe of ['startup', 'liveness'] as const) {
    const failure = probeFailure(facts, probe);
    const killing = facts.events.findLast((event) => killingProbe(event) === probe) ?? null;
    if (killing?.times.some(during)) return { probe, killing, failure, certain: true };

    // Events are rate-limited, so a later kill may have left no event of its own.
    const spec = container?.probes[probe];
    const livedMs = endedAt - (startedAt ?? endedAt);
    // A fragment may lack the probe's settings or the run's start.
    const livedLongEnough =
      spec != null && startedAt !== null
        ? livedMs + slackMs >= earliestKillMs(spec)
        : facts.isSnapshot && (killing !== null || probe === 'liveness');
    const lately =
      endedAt - (failure?.lastAt ?? killing?.lastAt ?? -Infinity) <=
      eventReachMs + (spec ? probeBudgetMs(spec) : 0);
    const repeatsKill = (killing?.count ?? 0) > 1 && spec != null && livedMs <= latestKillMs(spec);
    if (
      (killing ?? failure) &&
      (lately || repeatsKill) &&
      livedLongEnough &&
      killExitCodes.includes(run.end.exitCode)
    ) {
      return { probe, killing, failure, certain: false };
    }
  }
  return null;
}
