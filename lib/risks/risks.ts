import type { Attempt } from '../attempt/attempt';
import { gatherMissingPods } from '../attempt/gather';
import { interpret } from '../attempt/interpret';
import type { StartSpec } from '../observations/next-start';
import { toFinding } from '../rules/finding';
import { allAttempts, type Assessment } from '../verdict/assessment';
import { place } from '../verdict/place';
import type { Unchecked } from '../view/entry';
import type { CauseId, PlacedFinding } from '../view/finding';
import { cacheSyncTimeout } from './cache-sync-timeout';
import { crdMissing } from './crd-missing';
import { lastStartOf, needsOf, ownAttempts } from './needs';
import { objectMissing } from './object-missing';
import { oomKilled } from './oom-killed';
import { ownWebhook } from './own-webhook';
import { probeKilled } from './probe-killed';
import { rbacDenied } from './rbac-denied';
import { readyWhenLeading } from './ready-when-leading';
import { unchecked, type Outcome, type Prospect, type RiskRule } from './risk';
import { syncTimeout } from '../attempt/deadlines';

/** In the order in which a start would meet them. */
const riskRules: RiskRule[] = [
  ownWebhook,
  objectMissing,
  crdMissing,
  rbacDenied,
  oomKilled,
  probeKilled,
  cacheSyncTimeout,
  readyWhenLeading,
];

function withoutPod({ controller, now }: Assessment): Attempt {
  const context = { answers: controller.answers, leases: [], gonePods: [] };
  const unknown = { node: null, earlierTimeoutMs: null, hasReadyTwin: false, oldLeader: null };
  return interpret(gatherMissingPods(controller, { now, isSnapshot: false }), { ...context, ...unknown });
}

function comingStart(from: Attempt, spec: StartSpec, { controller: { workload } }: Assessment): Attempt {
  const { pod, container } = from;
  return {
    ...from,
    // A change belongs in the manifests, and no command on the cluster's workload would outlast them.
    workload: spec.applied ? { ...workload, name: '' } : workload,
    pod: pod && { ...pod, serviceAccount: spec.serviceAccount ?? pod.serviceAccount },
    container: spec.containers.find(({ name }) => name === container?.name) ?? null,
    settings: { ...(spec.applied ? {} : pod?.settings), ...workload.settings, ...spec.settings },
  };
}

function unseenStart({ lastStart, needs, attempts }: Prospect): Unchecked[] {
  if (!lastStart) {
    const how = attempts.length > 0 ? 'get to work' : 'run';
    return [unchecked(null, `whyz has not seen it ${how}, so it does not know all that a start needs.`)];
  }
  const hasTimeout = syncTimeout(lastStart, lastStart.sync, null) !== null;
  const isUntimed = lastStart.sync.finishedAt === null || lastStart.sync.inferredFrom !== null;
  const nameThem = { text: 'client-go names its informers at verbosity 3, as with -v=3.' };
  return [
    ...(needs.kinds.length === 0
      ? [
          {
            ...unchecked(
              'rbac-denied',
              'What whyz could read of its log does not say which kinds it watches.',
            ),
            remedy: nameThem,
          },
        ]
      : []),
    ...(hasTimeout && isUntimed
      ? [
          unchecked(
            'cache-sync-timeout',
            'What whyz could read of its log does not say how long its sync takes.',
          ),
        ]
      : []),
  ];
}

function outcomesOf(assessment: Assessment): Outcome[] {
  const next = assessment.controller.nextStart;
  const spec = next?.spec;
  if (!next || !spec) return (next?.unread ?? []).map(({ why }) => unchecked(null, why));
  if (spec.desired === 0) return [unchecked(null, 'It wants no pods, so none would start.')];
  const attempts = ownAttempts(assessment);
  const lastStart = lastStartOf(attempts);
  const prospect: Prospect = {
    next,
    spec,
    needs: needsOf(assessment),
    attempts,
    all: allAttempts(assessment)
      .map(({ attempt }) => attempt)
      .reverse(),
    lastStart,
    coming: (from = lastStart ?? attempts[0] ?? withoutPod(assessment)) =>
      comingStart(from, spec, assessment),
  };
  const newImage =
    lastStart && spec.applied?.image
      ? [unchecked(null, 'Its image changes, and whyz knows only what the present one needs.')]
      : [];
  return [...unseenStart(prospect), ...newImage, ...riskRules.flatMap((rule) => rule(prospect))];
}

/** What it would fail with if it started now, with the risks that the team has accepted. Null until that is checked. */
export function risksOf(
  assessment: Assessment,
): { risks: PlacedFinding<CauseId>[]; unchecked: Unchecked[] } | null {
  if (!assessment.controller.nextStart || assessment.controller.gone) return null;
  const outcomes = outcomesOf(assessment);
  const risks = outcomes.flatMap((each) =>
    'about' in each ? place(toFinding(each.id, each, each.about), each.about, []) : [],
  );
  return {
    risks: [...new Map(risks.map((risk) => [`${risk.id} ${risk.subject}`, risk])).values()],
    unchecked: outcomes.flatMap((each) => ('why' in each ? each : [])),
  };
}
