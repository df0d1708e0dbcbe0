import type { Attempt } from '../attempt/attempt';
import type { Lineage } from './assess';
import type { Judged } from './judge';

/** How one container of a live pod stands now. */
export interface Standing {
  current: Judged;
  /** The attempt whose cause still holds: the current one, or the crash that it has yet to live down. */
  blamed: Judged | null;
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

function standingOf({ attempts, lost }: Lineage): Standing | null {
  const current = attempts.at(-1);
  if (!current) return null;
  if (lost) return { current, blamed: null, unexplainedCrash: false, lost };
  if (current.cause) return { current, blamed: current, unexplainedCrash: false, lost };
  const index = attempts.findLastIndex((judged) => judged.attempt.crashed && judged.cause);
  const crash = attempts[index];
  const blamed =
    crash && !hasRecovered(current.attempt, crash.attempt, attempts[index - 1]?.attempt) ? crash : null;
  return { current, blamed, unexplainedCrash: !blamed && current.attempt.crashed, lost };
}

/** True for the container that does the controlling, as far as its log tells. */
function controls({ election, sync }: Attempt): boolean {
  return election !== null || sync.lanes.length > 0 || sync.state !== 'unseen';
}

export function isUnderWay({ current, unexplainedCrash, lost }: Standing): boolean {
  if (lost) return false;
  return (
    unexplainedCrash || current.attempt.progress === 'starting' || current.attempt.progress === 'waiting'
  );
}

/** Earlier items outweigh all later ones. */
function importance(standing: Standing): boolean[] {
  const { blamed, current } = standing;
  const { attempt } = current;
  return [
    blamed !== null,
    blamed !== null && blamed.cause?.id !== 'unknown',
    blamed?.attempt.run != null,
    isUnderWay(standing),
    current.warnings.length > 0,
    attempt.run !== null && attempt.progress !== 'ended',
    attempt.election?.role === 'leader',
    controls(attempt),
    attempt.container?.role === 'main',
  ];
}

/** The containers of live pods, the one that matters most first. */
export function rankStandings(lineages: Lineage[]): Standing[] {
  const score = (standing: Standing): number =>
    importance(standing).reduce((sum, flag) => sum * 2 + Number(flag), 0);
  return lineages
    .flatMap((lineage) => (lineage.live ? (standingOf(lineage) ?? []) : []))
    .map((standing) => ({ standing, score: score(standing) }))
    .sort((a, b) => b.score - a.score)
    .map(({ standing }) => standing);
}
