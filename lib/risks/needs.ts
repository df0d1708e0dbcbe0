/** What a controller was seen to need in order to start. */
import type { Attempt } from '../attempt/attempt';
import { holdsLease } from '../attempt/election';
import { startedWell } from '../attempt/start-time';
import { countAtStart, slowSyncMs, tookMs } from '../attempt/sync-forecast';
import type { WorkloadFact } from '../observations/facts';
import { allAttempts, type Assessment } from '../verdict/assessment';

export interface NeededKind {
  source: string;
  /** From the name of its Go package, so it may be wrong. */
  version: string | null;
  /** Only where whyz counted during that start. */
  countAtStart: number | null;
}

export interface Needs {
  workload: WorkloadFact;
  kinds: NeededKind[];
  /** The API groups of the kinds that its control loops reconcile. */
  reconciled: string[];
  lease: { namespace: string; name: string } | null;
  /** Its last sync. A quick one is mostly fixed costs, and does not grow in step with the cluster. */
  sync: { endedAt: number; wasSlow: boolean } | null;
}

/** What a log calls a source that is no kind, or whose kind it does not give. */
const noKind = /^(?:unknown|channel|func|PartialObjectMetadata|Unstructured)$|[^\w.-]/;

const justStartedMs = 180_000;

/** Newest first, without sidecars. */
export function ownAttempts(assessment: Assessment): Attempt[] {
  return allAttempts(assessment)
    .flatMap(({ attempt }) =>
      attempt.run && !attempt.isSidecar && attempt.container?.role !== 'init' ? attempt : [],
    )
    .reverse();
}

/** The run that shows best what a start takes: the last that got to work, even if it crashed later. */
export function lastStartOf(attempts: Attempt[]): Attempt | undefined {
  const synced = attempts.find(({ sync }) => sync.state === 'synced' && !sync.timeout);
  return synced ?? attempts.find(startedWell);
}

/** An informer that failed from the first is one that it starts without. */
function sourcesOf(attempt: Attempt, hasStarted: boolean): string[] {
  const used = attempt.sync.informers.filter(({ syncedAt, incidental }) =>
    hasStarted ? syncedAt !== null : !incidental,
  );
  return [...new Set(used.map(({ source }) => source))].filter((source) => !noKind.test(source));
}

function versionOf(source: string, { lines }: Attempt): string | null {
  const typed = new RegExp(String.raw`[*/\[](v\d+(?:(?:alpha|beta)\d+)?)(?:\.|,? (?:Kind=)?)${source}\b`);
  for (const { milestone, text } of lines) {
    const version =
      milestone && 'source' in milestone && milestone.source === source && typed.exec(text)?.[1];
    if (version) return version;
  }
  return null;
}

/** Soon after a start, a count that was taken since may be the present one, and would hide all growth. */
function countThen(attempt: Attempt, source: string, now: number): number | null {
  const finishedAt = attempt.sync.finishedAt ?? 0;
  const wasCounted = attempt.answers.countHistory.get(source)?.some(({ at }) => at <= finishedAt);
  return wasCounted || now - finishedAt > justStartedMs ? countAtStart(attempt, source) : null;
}

/** An election may be given a lease by a guess, which is no basis here. */
function leaseOf(attempts: Attempt[]): Needs['lease'] {
  for (const { election, pod, lines } of attempts) {
    const lease = election?.lease;
    if (!lease) continue;
    const { namespace, name } = lease;
    const isNamed = lines.some(
      ({ milestone }) => milestone && 'lease' in milestone && milestone.lease === `${namespace}/${name}`,
    );
    if (isNamed || (pod && holdsLease(pod, lease))) return { namespace, name };
  }
  return null;
}

export function needsOf(assessment: Assessment): Needs {
  const attempts = ownAttempts(assessment);
  const last = lastStartOf(attempts);
  const telling = last ?? attempts.find(({ sync }) => sync.informers.length > 0);
  return {
    workload: assessment.controller.workload,
    kinds: telling
      ? sourcesOf(telling, last !== undefined).map((source) => ({
          source,
          version: versionOf(source, telling),
          countAtStart: countThen(telling, source, assessment.now),
        }))
      : [],
    reconciled: [
      ...new Set(
        telling?.lines.flatMap(
          ({ milestone }) => (milestone?.kind === 'workers-started' && milestone.reconciles?.group) || [],
        ),
      ),
    ],
    lease: leaseOf(attempts),
    sync:
      last?.sync.finishedAt == null
        ? null
        : { endedAt: last.sync.finishedAt, wasSlow: tookMs(last) >= slowSyncMs },
  };
}
