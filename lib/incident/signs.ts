import type { Standing } from '../present/cluster-model';
import { whyBlind } from '../present/entry-view';
import type { Assessment } from '../verdict/assessment';
import { isLogOnItsWay } from '../verdict/judge';
import type { LiveContainer } from '../verdict/live-containers';
import { firstLookMs } from './onset';

export function isBlind({ assessment, entry }: Standing): boolean {
  if (entry.verdict !== 'unknown') return false;
  const { controller, liveContainers } = assessment;
  return (
    whyBlind(assessment) !== null ||
    controller.gone?.unwatched === true ||
    (!controller.gone && liveContainers.some(({ lost }) => lost))
  );
}

/** A pod that stops on request has no cause, which is not yet a recovery. */
export function isOutOfTrouble({ assessment, entry }: Standing): boolean {
  if (entry.verdict === 'failing' || entry.verdict === 'at-risk') return false;
  if (assessment.controller.workload.desired === 0) return true;
  const isStaying = ({ current }: LiveContainer): boolean => current.attempt.pod?.deletingSince === null;
  return entry.verdict === 'healthy' && assessment.liveContainers.some(isStaying);
}

/** A status comes before its log, and what it seems to say alone does not last. */
export function awaitsLog(
  { liveContainers: [foremost] }: Assessment,
  seenSince: number,
  now: number,
): boolean {
  const attempt = foremost?.current.attempt;
  if (!attempt?.run) return false;
  if (attempt.crashed) return isLogOnItsWay(attempt, now);
  const isUnread = attempt.run.logReadAt === null && attempt.run.signals.log === undefined;
  return isUnread && !foremost?.blamed && now - seenSince < firstLookMs;
}

export function isReconciling({ liveContainers }: Assessment): boolean {
  return liveContainers.some(
    ({ current: { attempt, cause, work }, lost }) =>
      attempt.progress === 'working' &&
      !attempt.isSidecar &&
      attempt.container?.role !== 'init' &&
      !lost &&
      work.state !== 'failing' &&
      (cause === null || cause.ignored === true),
  );
}
