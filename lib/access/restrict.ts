import type { Attempt } from '../attempt/attempt';
import {
  causeLabels,
  warningLabels,
  type Finding,
  type PlacedFinding,
  type WarningId,
} from '../view/finding';
import { accessTo, type Rights } from '../view/rights';
import { assess } from '../verdict/assess';
import type { Assessment } from '../verdict/assessment';
import type { Judge, Judged } from '../verdict/judge';
import { currentWarnings } from '../verdict/warnings';
import { conceal, logsForbidden } from './conceal';

export interface Restricted {
  assessment: Assessment;
  warnings: PlacedFinding<WarningId>[];
}

type Withhold = <Id extends Finding['id']>(finding: Finding<Id>) => Finding<Id>;

const labels = { ...causeLabels, ...warningLabels };

function withholder(namespace: string, rights: Rights): Withhold {
  const inLogs = accessTo(rights, namespace) !== 'logs';
  const { remedy } = logsForbidden(namespace);
  const place = inLogs ? 'its log, which you may not read' : 'a namespace that you may not see';
  return ({ id, confidence, happenedAt, ignored }) => ({
    id,
    summary: `${labels[id]}. The evidence is in ${place}`,
    subject: null,
    confidence,
    evidence: [],
    nextSteps: inLogs && remedy ? [remedy] : [],
    ...(happenedAt != null && { happenedAt }),
    ...(ignored && { ignored }),
  });
}

/** Several parts may be out at once, and only its subject tells each from the others. */
function isAlike(seen: Finding, full: Finding): boolean {
  return (
    seen.id === full.id &&
    seen.ignored === full.ignored &&
    (full.id !== 'degraded' || seen.subject === full.subject)
  );
}

/** States and times carry over from the full reading, so that everyone gets one verdict. No text does. */
function withShapeOf(full: Attempt, seen: Attempt): Attempt {
  const { election, sync, progress, phases, deadlines, endedAt, until, isSidecar, partlySynced } = full;
  const { state, startedAt, finishedAt, inferredFrom } = sync;
  return {
    ...seen,
    election: election && {
      role: election.role,
      startedAt: election.startedAt,
      acquiredAt: election.acquiredAt,
      waitsFor: election.waitsFor,
      lease: seen.election?.lease ?? null,
    },
    sync: { ...seen.sync, state, startedAt, finishedAt, inferredFrom },
    isSidecar,
    partlySynced,
    progress,
    phases,
    deadlines,
    endedAt,
    until,
  };
}

/** The same judgements, in words that come only from what the rights allow. */
export function restrict(full: Assessment, rights: Rights, judge: Judge): Restricted {
  const controller = conceal(full.controller, rights);
  const withhold = withholder(controller.workload.namespace, rights);
  const seenHistories = assess(full.cluster, controller, full.sample, full.now, judge);
  const seenById = new Map(
    seenHistories.flatMap(({ attempts }) => attempts).map((judged) => [judged.attempt.id, judged]),
  );
  const counterparts = new Map<Judged, Judged>();

  function counterpartOf(judged: Judged): Judged {
    const { attempt, cause, warnings, work, examined } = judged;
    const seen = seenById.get(attempt.id);
    if (!seen) throw new Error('Concealing a controller must keep its attempts.');
    const counterpart = counterparts.get(judged) ?? {
      attempt: withShapeOf(attempt, seen.attempt),
      cause: cause && (seen.cause && isAlike(seen.cause, cause) ? seen.cause : withhold(cause)),
      warnings: warnings.map(
        (warning) => seen.warnings.find((other) => isAlike(other, warning)) ?? withhold(warning),
      ),
      work: { ...seen.work, state: work.state, since: work.since, retrying: work.retrying },
      examined,
    };
    counterparts.set(judged, counterpart);
    return counterpart;
  }

  const assessment: Assessment = {
    ...full,
    controller,
    histories: full.histories.map((containerHistory) => ({
      ...containerHistory,
      pod: controller.pods.get(containerHistory.pod?.fact.uid ?? '') ?? null,
      attempts: containerHistory.attempts.map(counterpartOf),
    })),
    liveContainers: full.liveContainers.map((liveContainer) => ({
      ...liveContainer,
      current: counterpartOf(liveContainer.current),
      blamed: liveContainer.blamed && counterpartOf(liveContainer.blamed),
      ignored: liveContainer.ignored && counterpartOf(liveContainer.ignored),
    })),
  };
  const seenWarnings = currentWarnings(assessment);
  const warnings = currentWarnings(full).map((warning) => {
    const { pod, container, attempt, attempts, pods } = warning;
    const place = { pod, container, attempt, attempts, pods };
    return seenWarnings.find((other) => isAlike(other, warning)) ?? { ...withhold(warning), ...place };
  });
  return { assessment, warnings };
}
