import { startedWell } from '../attempt/start-time';
import { traitsOf } from '../view/finding';
import type { Judged } from '../verdict/judge';
import type { Assessment } from '../verdict/assessment';
import { lifetimeOf, stableRunMs } from '../verdict/live-containers';
import { isInCharge } from '../attempt/election';
import { isInherited, outagesOf } from './outages';

const fairSyncMs = 10_000;

function attemptsOf({ histories }: Assessment, hash: string): Judged[] {
  return histories.flatMap(({ pod, attempts }) =>
    pod?.fact.revision === hash && !pod.ofEarlierLife ? attempts : [],
  );
}

/** It worked for a long time, whatever came after. */
function wasStable({ attempt, work }: Judged): boolean {
  const { run, sync, election, startedAt } = attempt;
  const hadStarted = run?.readyAt != null && sync.state !== 'pending' && isInCharge(election);
  const workedMs = work.state === 'failing' ? (work.since ?? 0) - (startedAt ?? 0) : lifetimeOf(attempt);
  return hadStarted && workedMs >= stableRunMs;
}

/** The container that fails now has worked for a long time in this revision, so the revision did not bring it. */
export function hasProvenItself(assessment: Assessment, hash: string): boolean {
  const failing = assessment.liveContainers[0]?.blamed?.attempt.container?.name;
  return attemptsOf(assessment, hash).some(
    (judged) => judged.attempt.container?.name === failing && wasStable(judged),
  );
}

/** Nothing is wrong but parts that are out, and the wanted revision did not take them out. */
export function isDegradedAnyway(assessment: Assessment, earlier: string): boolean {
  const { liveContainers } = assessment;
  const before = attemptsOf(assessment, earlier).flatMap(outagesOf);
  const present = liveContainers.flatMap(({ current }) => outagesOf(current));
  return (
    present.length > 0 &&
    !liveContainers.some(({ blamed }) => blamed) &&
    present.every((outage) => isInherited(outage, before))
  );
}

/** While a rollout stops the old pods, a standby may get the lease just before its own turn. */
function hadTimeToSync({ attempt: { sync, election, until } }: Judged): boolean {
  const since = Math.max(sync.startedAt ?? until, election?.acquiredAt ?? 0);
  return until - since >= fairSyncMs || sync.informers.some(({ state }) => state === 'failing');
}

function mayHaveBeenReady({ controller }: Assessment, { attempt: { run, pod } }: Judged): boolean {
  if (!run) return false;
  return run.readyAt !== null || controller.pods.get(pod?.uid ?? '')?.seenOnlyLeaving === true;
}

function hasOnlyDeletedPods({ controller }: Assessment, hash: string): boolean {
  let hasAny = false;
  for (const { fact, goneAt, ofEarlierLife } of controller.pods.values()) {
    if (fact.revision !== hash || ofEarlierLife) continue;
    if (goneAt === null) return false;
    hasAny = true;
  }
  return hasAny;
}

/** What whyz has seen of a revision. */
export function recordOf(assessment: Assessment, hash: string): 'good' | 'degraded' | 'bad' | 'unseen' {
  const all = attemptsOf(assessment, hash);
  const isBroken = ({ work, cause }: Judged): boolean => work.state === 'failing' && !cause?.ignored;
  const worked = all.filter(
    (judged) => !isBroken(judged) && (wasStable(judged) || (startedWell(judged.attempt) && !judged.cause)),
  );
  const failed = all.filter((judged) => {
    const { cause } = judged;
    return (
      cause && !cause.ignored && !traitsOf(cause).hitsAnyRevision && (isBroken(judged) || !wasStable(judged))
    );
  });
  // Only the same container, by lasting clearly longer, lives a failure down.
  const longest = new Map<string | undefined, number>();
  for (const { attempt } of worked) {
    longest.set(
      attempt.container?.name,
      Math.max(lifetimeOf(attempt), longest.get(attempt.container?.name) ?? 0),
    );
  }
  if (
    failed.some(
      ({ attempt }) => (longest.get(attempt.container?.name) ?? 0) < lifetimeOf(attempt) * 1.2 + 5000,
    )
  )
    return 'bad';

  const leaders = all.filter(({ attempt }) => attempt.sync.state !== 'unseen');
  const neverReady = all.every((judged) => !mayHaveBeenReady(assessment, judged));
  const neverSynced =
    leaders.some(hadTimeToSync) &&
    leaders.every(({ attempt }) => attempt.sync.state === 'pending' && attempt.election?.role !== 'standby');
  if ((neverReady || neverSynced) && hasOnlyDeletedPods(assessment, hash)) return 'bad';
  if (worked.some((judged) => outagesOf(judged).length > 0)) return 'degraded';
  return worked.some(({ attempt }) => !attempt.isSidecar) ? 'good' : 'unseen';
}
