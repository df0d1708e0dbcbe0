import type { Attempt } from '../attempt/attempt';
import type { ContainerHistory } from './assess';
import type { Judged } from './judge';

/** How one container of a live pod stands now. */
export interface LiveContainer {
  current: Judged;
  /** The attempt whose cause still holds: the current one, or the crash that it has yet to live down. */
  blamed: Judged | null;
  /** It would be blamed, had the team not accepted its cause. */
  ignored: Judged | null;
  /** Its latest crash, if the verdict must wait for that log. */
  unexplainedCrash: boolean;
  lost: boolean;
}

/** The kubelet forgets a crash loop after this long. */
export const stableRunMs = 600_000;

export function lifetimeOf({ startedAt, until }: Attempt): number {
  return until - (startedAt ?? until);
}

/** A crash loop is over once a run gets further, or lives clearly longer, than the one before. */
function hasRecovered(current: Attempt, crash: Attempt, before: Attempt | undefined): boolean {
  const lived = lifetimeOf(crash);
  if (lived >= stableRunMs) return true;
  if (current.progress === 'ended') return !current.crashed;
  if (current.progress !== 'working' && current.progress !== 'standby') return false;
  if (crash.sync.state === 'pending' && current.sync.state === 'synced') return true;
  // With the run before unseen, only a short life after an earlier restart suggests a loop.
  const isLoop = before
    ? before.crashed && lifetimeOf(before) < stableRunMs
    : (crash.run?.restart ?? 0) > 0 && lived < 180_000;
  // Waiting for the lease proves nothing about what killed it as the leader.
  const isUntried = current.progress === 'standby' && crash.election?.role === 'leader';
  return lifetimeOf(current) >= (isLoop || isUntried ? lived * 1.2 + 5000 : 5000);
}

function liveContainerOf({ attempts, lost }: ContainerHistory): LiveContainer | null {
  const current = attempts.at(-1);
  if (!current) return null;
  if (lost) return { current, blamed: null, ignored: null, unexplainedCrash: false, lost };
  const index = attempts.findLastIndex((judged) => judged.attempt.crashed && judged.cause);
  const crash = attempts[index];
  const isLooping = crash && !hasRecovered(current.attempt, crash.attempt, attempts[index - 1]?.attempt);
  const failed = current.cause ? current : isLooping ? crash : null;
  const [blamed, ignored] = failed?.cause?.ignored ? [null, failed] : [failed, null];
  return { current, blamed, ignored, unexplainedCrash: !failed && current.attempt.crashed, lost };
}

/** What the newest pod was still failing with when it was deleted. */
export function lastFailure(histories: ContainerHistory[]): Judged['cause'] {
  const newest = histories.findLast(({ pod }) => pod && !pod.ofEarlierLife)?.pod;
  const causes = histories.flatMap(({ pod, attempts }) => {
    const [last, before] = [attempts.at(-1), attempts.at(-2)];
    const hadNotOutlived =
      last && before?.attempt.crashed && lifetimeOf(last.attempt) < lifetimeOf(before.attempt) * 1.2 + 5000;
    return pod === newest ? (last?.cause ?? (hadNotOutlived ? before.cause : null) ?? []) : [];
  });
  return causes.find(({ ignored }) => !ignored) ?? null;
}

/** True for the container that does the controlling, as far as its log tells. */
function controls({ election, sync }: Attempt): boolean {
  return election !== null || sync.informers.length > 0 || sync.state !== 'unseen';
}

/** Until its first reconciles have succeeded or failed for good, it has not shown that it works. */
const firstTriesMs = 180_000;

export function isUnderWay({
  current: { attempt, work },
  ignored,
  unexplainedCrash,
  lost,
}: LiveContainer): boolean {
  if (lost || ignored) return false;
  if (work.retrying && work.state === 'sound' && lifetimeOf(attempt) < firstTriesMs) return true;
  return unexplainedCrash || attempt.progress === 'starting' || attempt.progress === 'waiting';
}

/** Until a restart gets as far as its sync, the run that failed says more. */
export function tellingOf({ blamed, current }: LiveContainer): Attempt {
  return blamed && current.attempt.sync.informers.length === 0 ? blamed.attempt : current.attempt;
}

/** Earlier items outweigh all later ones. */
function importance(liveContainer: LiveContainer, newest: string | null): boolean[] {
  const { blamed, current } = liveContainer;
  const { attempt } = current;
  return [
    blamed !== null,
    blamed?.attempt.crashed === true && !attempt.isSidecar && attempt.pod?.revision === newest,
    blamed !== null && !attempt.isSidecar,
    blamed !== null && blamed.cause?.id !== 'unknown',
    blamed?.attempt.run != null,
    isUnderWay(liveContainer),
    current.warnings.some(({ ignored }) => !ignored),
    !attempt.isSidecar,
    attempt.run !== null && attempt.progress !== 'ended',
    attempt.election?.role === 'leader',
    controls(attempt),
    attempt.container?.role === 'main',
  ];
}

/** The containers of live pods, the one that matters most first. */
export function rankContainers(histories: ContainerHistory[]): LiveContainer[] {
  // Pods come in order of age.
  const newest = histories.findLast(({ live, pod }) => live && pod)?.pod?.fact.revision ?? null;
  const score = (liveContainer: LiveContainer): number =>
    importance(liveContainer, newest).reduce((sum, flag) => sum * 2 + Number(flag), 0);
  return histories
    .flatMap((containerHistory) => (containerHistory.live ? (liveContainerOf(containerHistory) ?? []) : []))
    .map((liveContainer) => ({ liveContainer, score: score(liveContainer) }))
    .sort((a, b) => b.score - a.score)
    .map(({ liveContainer }) => liveContainer);
}
