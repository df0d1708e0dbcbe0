import type { Attempt } from '../attempt/attempt';
import { isRollBack } from '../rules/kit/commands';
import { gist } from '../rules/kit/shorten';
import { unknown } from '../view/basis';
import type { ControllerEntry, FailingCheck, QueueSummary, RepeatingError, Verdict } from '../view/entry';
import type { Deadline } from '../view/phases';
import type { Finding, PlacedFinding } from '../view/finding';
import type { Judged } from '../verdict/judge';
import type { Assessment } from '../verdict/assessment';
import { truncate } from '../text/format';
import { blockedWritesOf } from '../verdict/blocked-writes';
import { countPods } from '../verdict/pod-counts';
import { healthyHeadline, isProven, lostHeadline, startingHeadline } from '../verdict/headline';
import { place } from '../verdict/place';
import { progressOf } from '../rollout/progress';
import { wayBackOf } from '../rollout/rollout-view';
import { podsStaleSince } from '../verdict/staleness';
import { isUnderWay, lastFailure, tellingOf, type LiveContainer } from '../verdict/live-containers';
import { syncProgress } from './sync-view';
import { currentWarnings } from '../verdict/warnings';
import { traitsOf } from '../view/finding';
import { risksOf } from '../risks/risks';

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

export function whyBlind({ cluster, controller }: Assessment): string | null {
  if (cluster.outage) return 'The cluster cannot be reached, so this may be out of date';
  const { namespace } = controller.workload;
  const spots = [...cluster.blindSpots.values()];
  const spot = spots.find((each) => each.resource === 'pods' && (each.namespace ?? namespace) === namespace);
  if (spot?.staleSince === undefined) return spot?.problem ?? null;
  return 'Its pods cannot be watched, so this may be out of date';
}

function goneHeadline(assessment: Assessment, cause: Finding | null, warning: Finding | undefined): string {
  const { controller, histories } = assessment;
  const unwatched = controller.gone?.unwatched;
  const went = unwatched ? 'No longer watched' : 'Deleted';
  // A workload's pods may go before it does.
  const hasPods = histories.some(({ live, pod }) => live && pod?.fact.deletingSince === null);
  const failure = cause ?? (hasPods ? null : lastFailure(histories));
  const finding = failure ?? warning;
  if (!finding) return went;
  const isLastSeen = unwatched === true || whyBlind(assessment) !== null || controller.workload.desired === 0;
  const when = isLastSeen ? '. Last seen' : ' while it was';
  return truncate(`${went}${when} ${failure ? 'failing' : 'at risk'}: ${finding.summary}`, 240);
}

function conclude(
  assessment: Assessment,
  cause: Finding | null,
  warning: Finding | undefined,
  { ignored, repeatingErrors }: Pick<ControllerEntry, 'ignored' | 'repeatingErrors'>,
): [Verdict, string] {
  const { liveContainers } = assessment;
  if (assessment.controller.gone) return ['unknown', goneHeadline(assessment, cause, warning)];
  const blind = whyBlind(assessment);
  if (blind) return ['unknown', cause ? `Last seen failing: ${cause.summary}` : blind];
  if (cause) return ['failing', cause.summary];
  if (warning) return ['at-risk', warning.summary];
  const left = liveContainers.length === 0 ? lastFailure(assessment.histories) : null;
  if (left) return ['unknown', truncate(`Scaled to 0 while it was failing: ${left.summary}`, 240)];
  const lost = liveContainers.filter((liveContainer) => liveContainer.lost);
  if (lost.length > 0) return ['unknown', lostHeadline(lost)];
  const underWay = liveContainers.find(isUnderWay);
  return underWay
    ? ['starting', startingHeadline(underWay.current.attempt)]
    : ['healthy', healthyHeadline(liveContainers, ignored, repeatingErrors)];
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
  return queues.slice(0, limits.queues).map(({ samples, pastVia, ...summary }) => summary);
}

function repeatingErrorsOf(liveContainers: LiveContainer[]): RepeatingError[] {
  return liveContainers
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

function ignoredCauses(liveContainers: LiveContainer[], all: Judged[]): PlacedFinding[] {
  const causes = liveContainers.flatMap(({ ignored }) => (ignored && placeCause(ignored, all)) ?? []);
  return [...new Map(causes.map((cause) => [`${cause.id} ${cause.subject}`, cause])).values()];
}

export function entryOf(
  assessment: Assessment,
  current: ControllerEntry['warnings'] = currentWarnings(assessment),
): ControllerEntry {
  const { controller, histories, liveContainers, unexamined, now } = assessment;
  const { namespace, kind, name, desired } = controller.workload;
  const all = histories.flatMap((containerHistory) => containerHistory.attempts);
  const attempts = liveContainers.map(({ current }) => current.attempt);
  const [foremost] = attempts;
  const blamed = liveContainers[0]?.blamed;
  const telling = liveContainers[0] && tellingOf(liveContainers[0]);
  const cause = blamed ? withWayBack(placeCause(blamed, all), assessment) : null;
  const warnings = current
    .filter(({ ignored }) => !ignored)
    .map((warning) => withWayBack(warning, assessment))
    .filter(({ subject }) => !traitsOf(cause).saysItsWarnings || subject !== cause?.subject);
  const asides = {
    ignored: [...ignoredCauses(liveContainers, all), ...current.filter(({ ignored }) => ignored)],
    repeatingErrors: repeatingErrorsOf(liveContainers),
  };
  const [verdict, headline] = conclude(assessment, cause, warnings[0], asides);
  const progress = progressOf(assessment);
  const restart = risksOf(assessment);
  const podCounts = countPods(assessment);
  // The workload's status trails its pods', and the headline speaks of those.
  const readyPods = [...podCounts.byRevision.values()].reduce((sum, { ready }) => sum + ready, 0);
  const ready = podCounts.pods > 0 && !assessment.cluster.isSnapshot ? readyPods : controller.workload.ready;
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
      verdict === 'healthy' && liveContainers.length > 0 && !liveContainers.some(isProven) && !isStandbyOnly,
    cause,
    warnings,
    ...asides,
    ...(restart && {
      risks: restart.risks.filter(({ ignored }) => !ignored),
      unchecked: restart.unchecked,
      ignored: [...asides.ignored, ...restart.risks.filter(({ ignored }) => ignored)],
    }),
    ready,
    desired,
    restarts: attempts.reduce(
      (sum, { container }) => sum + (container?.restartCount ?? 0),
      podCounts.restartsUnexamined,
    ),
    ...(unexamined.length > 0 && {
      sample: { examined: podCounts.pods - unexamined.length, pods: podCounts.pods },
    }),
    examined: examined.length,
    crashes: examined
      .flatMap(({ attempt, cause: its }) =>
        its && !its.ignored && now - attempt.until <= hourMs ? { at: attempt.until, cause: its.id } : [],
      )
      .sort((a, b) => a.at - b.at),
    phases: telling?.phases ?? [],
    sync: telling
      ? syncProgress(
          telling,
          all.map(({ attempt }) => attempt),
        )
      : unknown('It has no pods.'),
    deadline: staleSince === null && !controller.gone ? nextDeadline(foremost) : null,
    failingChecks: failingChecks(attempts).slice(0, limits.checks),
    queues: queueSummaries(attempts),
    rollout: progress && { state: progress.state, summary: progress.summary, revision: progress.revision },
    blockedWrites: verdict === 'failing' ? blockedWritesOf(assessment) : [],
  };
}
