import type { Attempt } from '../attempt/attempt';
import { isRollBack } from '../rules/kit/commands';
import { gist } from '../rules/kit/shorten';
import { unknown } from '../view/basis';
import type { ControllerEntry, FailingCheck, QueueSummary, RepeatingError, Verdict } from '../view/entry';
import type { Deadline } from '../view/phases';
import type { Finding, PlacedFinding } from '../view/finding';
import type { Judged } from './judge';
import type { Assessment } from './assessment';
import { truncate } from '../text/format';
import { blockedWritesOf } from './blocked-writes';
import { censusOf } from './census';
import { healthyHeadline, isProven, lostHeadline, startingHeadline } from './headline';
import { place } from './place';
import { progressOf } from './rollout/progress';
import { wayBackOf } from './rollout/rollout-view';
import { podsStaleSince } from './staleness';
import { isUnderWay, lastFailure, tellingOf, type Standing } from './standing';
import { syncProgress } from './sync-view';
import { currentWarnings } from './warnings';
import { traitsOf } from '../view/finding';

const hourMs = 3_600_000;
const limits = { queues: 10, checks: 20, errors: 10 };

function placeCause({ attempt, cause }: Judged, all: Judged[]): ControllerEntry['cause'] {
  const alike = all.filter(
    (other) => other.cause?.id === cause?.id && other.cause?.subject === cause?.subject,
  );
  return (
    cause &&
    place(
      cause,
      attempt,
      alike.map((judged) => judged.attempt),
    )
  );
}

/** A rule can only say "go back". Whether there is a revision to go back to, and how, is known here. */
function withWayBack<Found extends Finding | null>(finding: Found, assessment: Assessment): Found {
  if (!finding?.nextSteps.some(isRollBack) || !assessment.controller.workload.rollout) return finding;
  const [first, ...rest] = wayBackOf(assessment);
  const steps = first
    ? [{ ...first, text: `This helps if it came with a rollout. ${first.text}` }, ...rest]
    : [];
  return { ...finding, nextSteps: finding.nextSteps.flatMap((step) => (isRollBack(step) ? steps : step)) };
}

function whyBlind({ cluster, controller }: Assessment): string | null {
  if (cluster.outage) return 'The cluster cannot be reached, so this may be out of date';
  const { namespace } = controller.workload;
  const spots = [...cluster.blindSpots.values()];
  const spot = spots.find((each) => each.resource === 'pods' && (each.namespace ?? namespace) === namespace);
  if (spot?.staleSince === undefined) return spot?.problem ?? null;
  return 'Its pods cannot be watched, so this may be out of date';
}

function conclude(
  assessment: Assessment,
  cause: Finding | null,
  warning: Finding | undefined,
  { ignored, repeatingErrors }: Pick<ControllerEntry, 'ignored' | 'repeatingErrors'>,
): [Verdict, string] {
  const { standings } = assessment;
  const blind = whyBlind(assessment);
  if (blind) return ['unknown', cause ? `Last seen failing: ${cause.summary}` : blind];
  if (cause) return ['failing', cause.summary];
  if (warning) return ['at-risk', warning.summary];
  const left = standings.length === 0 ? lastFailure(assessment.lineages) : null;
  if (left) return ['unknown', truncate(`Scaled to 0 while it was failing: ${left.summary}`, 240)];
  const lost = standings.filter((standing) => standing.lost);
  if (lost.length > 0) return ['unknown', lostHeadline(lost)];
  const underWay = standings.find(isUnderWay);
  return underWay
    ? ['starting', startingHeadline(underWay.current.attempt)]
    : ['healthy', healthyHeadline(standings, ignored, repeatingErrors)];
}

function nextDeadline(attempt: Attempt | undefined): Deadline | null {
  const running = attempt?.deadlines.filter((deadline) => deadline.stoppedAt === null) ?? [];
  return running.sort((a, b) => a.dueAt - b.dueAt)[0] ?? null;
}

function failingChecks(attempts: Attempt[]): FailingCheck[] {
  return attempts.flatMap(({ run, pod, endedAt }) =>
    (endedAt === null ? (run?.readyz.latest?.checks ?? []) : [])
      .filter((check) => !check.ok)
      .map(({ name, reason }) => ({ pod: pod?.name ?? '', name, reason })),
  );
}

function queueSummaries(attempts: Attempt[]): QueueSummary[] {
  const own = attempts.filter(({ isSidecar }) => !isSidecar);
  const queues = own.find((attempt) => attempt.queues.value)?.queues.value ?? [];
  return queues
    .slice(0, limits.queues)
    .map(({ name, pod, depth, limit, drainSeconds, workers, reconciles, retries, recent }) => {
      return { name, pod, depth, limit, drainSeconds, workers, reconciles, retries, recent };
    });
}

function repeatingErrorsOf(standings: Standing[]): RepeatingError[] {
  return standings
    .flatMap(({ current: { attempt, work } }) =>
      attempt.isSidecar || attempt.endedAt !== null
        ? []
        : work.repeating.map((failure) => ({ failure, attempt: attempt.id })),
    )
    .sort((a, b) => b.failure.count - a.failure.count)
    .slice(0, limits.errors)
    .map(({ failure: { loop, object, text, count, lastAt, line }, attempt }) => {
      return { loop, object, error: gist(text, 300), count, lastAt, attempt, line: line.number };
    });
}

function ignoredCauses(standings: Standing[], all: Judged[]): PlacedFinding[] {
  const causes = standings.flatMap(({ ignored }) => (ignored && placeCause(ignored, all)) ?? []);
  return [...new Map(causes.map((cause) => [`${cause.id} ${cause.subject}`, cause])).values()];
}

export function entryOf(
  assessment: Assessment,
  current: ControllerEntry['warnings'] = currentWarnings(assessment),
): ControllerEntry {
  const { controller, lineages, standings, unexamined, now } = assessment;
  const { namespace, kind, name, desired } = controller.workload;
  const all = lineages.flatMap((lineage) => lineage.attempts);
  const attempts = standings.map(({ current }) => current.attempt);
  const [foremost] = attempts;
  const blamed = standings[0]?.blamed;
  const telling = standings[0] && tellingOf(standings[0]);
  const cause = blamed ? withWayBack(placeCause(blamed, all), assessment) : null;
  const warnings = current
    .filter(({ ignored }) => !ignored)
    .map((warning) => withWayBack(warning, assessment))
    .filter(({ subject }) => !traitsOf(cause).saysItsWarnings || subject !== cause?.subject);
  const asides = {
    ignored: [...ignoredCauses(standings, all), ...current.filter(({ ignored }) => ignored)],
    repeatingErrors: repeatingErrorsOf(standings),
  };
  const [verdict, headline] = conclude(assessment, cause, warnings[0], asides);
  const progress = progressOf(assessment);
  const census = censusOf(assessment);
  // The workload's status trails its pods', and the headline speaks of those.
  const readyPods = [...census.byRevision.values()].reduce((sum, { ready }) => sum + ready, 0);
  const ready = census.pods > 0 && !assessment.cluster.saved ? readyPods : controller.workload.ready;
  const staleSince = podsStaleSince(assessment.cluster, controller);
  const examined = all.filter((judged) => judged.examined);
  const isStandbyOnly =
    attempts.some(({ progress }) => progress === 'standby') &&
    !attempts.some(({ election }) => election?.role === 'leader');

  return {
    key: controller.key,
    namespace,
    kind,
    name,
    verdict,
    headline,
    ...(staleSince !== null && { staleSince }),
    judgedByReadiness:
      verdict === 'healthy' && standings.length > 0 && !standings.some(isProven) && !isStandbyOnly,
    cause,
    warnings,
    ...asides,
    ready,
    desired,
    restarts: attempts.reduce(
      (sum, { container }) => sum + (container?.restartCount ?? 0),
      census.restartsUnexamined,
    ),
    ...(unexamined.length > 0 && {
      sample: { examined: census.pods - unexamined.length, pods: census.pods },
    }),
    examined: examined.length,
    crashes: examined
      .flatMap(({ attempt, cause: its }) =>
        its && !its.ignored && now - attempt.until <= hourMs ? { at: attempt.until, cause: its.id } : [],
      )
      .sort((a, b) => a.at - b.at),
    phases: telling?.phases ?? [],
    sync: telling ? syncProgress(telling) : unknown('It has no pods.'),
    deadline: staleSince === null ? nextDeadline(foremost) : null,
    failingChecks: failingChecks(attempts).slice(0, limits.checks),
    queues: queueSummaries(attempts),
    rollout: progress && { state: progress.state, summary: progress.summary, revision: progress.revision },
    blockedWrites: verdict === 'failing' ? blockedWritesOf(assessment) : [],
  };
}
