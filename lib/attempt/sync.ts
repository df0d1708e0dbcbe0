import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import type { Run } from '../model/state';
import { parsePendingInformers } from '../parse/readyz';
import type { AttemptFacts } from './facts';
import { lanesFromLog, markSynced, newLane, unnamedSources, type Lane } from './lanes';
import { isSameLoop } from './loops';

export interface Sync {
  lanes: Lane[];
  /** `unseen`: there is no evidence either way. */
  state: 'unseen' | 'pending' | 'synced';
  startedAt: number | null;
  finishedAt: number | null;
  /** Set when the end was deduced, saying from what. */
  inferredFrom: string | null;
  timeout: KeptLine | null;
}

/** A failing reflector retries at least once a minute, so an older error has stopped. */
export const errorLifetimeMs = 75_000;

const openEndedWaitMs = 10_000;
const lateLoopMs = 3000;
const informerCheck = phrase('informerCheck');

function isFresh(line: KeptLine | null, { until }: AttemptFacts): boolean {
  return line !== null && until - (line.at ?? until) <= errorLifetimeMs;
}

/** A readiness check may name the informers that it still waits for. */
function addLanesFromReadyz(lanes: Lane[], run: Run): void {
  const own: Lane[] = [];
  const [, spans = []] = [...run.readyz.checks].find(([name]) => informerCheck.test(name)) ?? [];
  for (const span of spans) {
    const pending = span.state === 'failing' ? parsePendingInformers(span.reason ?? '') : [];
    if (span.state !== 'passing' && pending.length === 0) continue;
    for (const lane of own) if (!pending.includes(lane.source)) markSynced(lane, span.from);
    for (const source of pending) {
      if (own.some((lane) => lane.source === source)) continue;
      const lane = lanes.find((known) => known.source === source) ?? newLane(null, source, span.from, false);
      lane.incidental = false;
      own.push(lane);
      if (!lanes.includes(lane)) lanes.push(lane);
    }
  }
}

/** A loop's readiness gauge stands in for a log that is unread, or no longer holds the start. */
function addLanesFromGauges(lanes: Lane[], { run, startedAt }: AttemptFacts): void {
  for (const { name, synced } of run?.metrics.latest?.loops ?? []) {
    if (synced == null || lanes.some(({ loop }) => isSameLoop(loop, name))) continue;
    lanes.push(newLane(name, unnamedSources, startedAt ?? 0, false));
  }
}

/** Ends a wait that the log left open, if something else shows that it ended, and says what. */
function settle(lane: Lane, facts: AttemptFacts): string | null {
  const gauges = [...(facts.run?.metrics.syncSeenAt ?? [])];
  const syncedAt = gauges.find(([name, at]) => isSameLoop(lane.loop, name) && at >= lane.startedAt)?.[1];
  if (syncedAt !== undefined) {
    markSynced(lane, syncedAt);
    return 'its readiness gauge';
  }
  const workedAt = lane.loop === null ? undefined : facts.run?.metrics.workSeenAt.get(lane.loop);
  if (workedAt !== undefined) {
    markSynced(lane, workedAt);
    return 'reconciles in its metrics';
  }
  if (
    lane.incidental &&
    lane.listedAt !== null &&
    lane.state === 'listed' &&
    facts.run?.metrics.workSeenAt.size
  ) {
    markSynced(lane, lane.listedAt);
    return 'reconciles in its metrics';
  }
  const wait = lane.openEndedWait;
  if (
    !wait ||
    !facts.ready ||
    facts.lines.some((line) => line.milestone?.kind === 'source-failing' && isFresh(line, facts))
  )
    return null;
  const next = facts.lines.find((line) => line.number > wait.number && line.milestone === null);
  if (next?.at == null || next.record.level === 'error') return null;
  markSynced(lane, next.at);
  return 'its log moving on, and its being Ready';
}

/** True for an open lane of a Ready process that says nothing about the present. */
function isOutdated(lane: Lane, facts: AttemptFacts, survivedTimeout: boolean): boolean {
  if (lane.state === 'synced' || isFresh(lane.failure, facts)) return false;
  // People cut the repeats out of a log that they save, so there an old error has not stopped.
  if (lane.incidental) return lane.failure !== null && !facts.saved;
  const isGauged = facts.run?.metrics.latest?.loops.some(
    ({ name, synced }) => synced === 0 && isSameLoop(lane.loop, name),
  );
  if (!facts.ready || isGauged) return false;
  const endMayBeUnread = facts.run?.logHasGap === true || facts.run?.signals.log?.available === false;
  const endMayBeUnlogged = lane.openEndedWait !== null && facts.until - lane.startedAt > openEndedWaitMs;
  return endMayBeUnread || endMayBeUnlogged || survivedTimeout;
}

/**
 * Where each source of a loop reports its own timeout, all do so before the manager stops.
 * One that reported none had synced, at a time that was not logged.
 */
function settleByNotTimingOut(lanes: Lane[], lines: KeptLine[]): void {
  const reports = lines.flatMap(({ milestone }) =>
    milestone?.kind === 'sync-timed-out' && milestone.perSource ? milestone : [],
  );
  if (
    !lines.some(({ milestone }) => milestone?.kind === 'shutdown') ||
    reports.some(({ source }) => source === null)
  )
    return;
  // The first loop to give up cancels the others, so only its reports are complete.
  const loop = reports[0]?.loop;
  for (const lane of lanes) {
    const reported = reports.some(({ source }) => source === lane.source);
    if (loop && lane.loop === loop && lane.state === 'pending' && !reported && /^[A-Z]/.test(lane.source))
      lane.state = 'synced';
  }
}

/** Loops that start well after all the earlier ones have synced are later additions, not part of the start. */
function lanesOfTheStart(awaited: Lane[]): Lane[] {
  const inOrder = awaited.toSorted((a, b) => a.startedAt - b.startedAt);
  let allSyncedAt = -Infinity;
  const late = inOrder.findIndex((lane, index) => {
    if (index > 0 && lane.startedAt - allSyncedAt > lateLoopMs) return true;
    allSyncedAt = Math.max(allSyncedAt, lane.syncedAt ?? Infinity);
    return false;
  });
  return late < 0 ? inOrder : inOrder.slice(0, late);
}

export function readSync(facts: AttemptFacts): Sync {
  const { run, lines } = facts;
  const gaveUp = lines.find((line) => line.milestone?.kind === 'sync-timed-out') ?? null;
  const survivedTimeout =
    gaveUp !== null && !isFresh(gaveUp, facts) && (facts.ready || facts.endedAt !== null);
  const timeout = survivedTimeout ? null : gaveUp;

  const logged = lanesFromLog(lines);
  if (run) addLanesFromReadyz(logged, run);
  addLanesFromGauges(logged, facts);
  if (timeout) settleByNotTimingOut(logged, lines);
  const inferences = logged.map((lane) => (lane.state === 'synced' ? null : settle(lane, facts)));
  const outdated = logged.filter((lane) => isOutdated(lane, facts, survivedTimeout));
  const lanes = logged.filter((lane) => !outdated.includes(lane));

  const awaited = lanes.filter((lane) => !lane.incidental);
  const firstEnd = lines.find(
    ({ milestone }) => milestone?.kind === 'workers-started' || milestone?.kind === 'sync-finished',
  );
  const startedAt = lanes.length > 0 ? Math.min(...lanes.map((lane) => lane.startedAt)) : null;
  const unfinished = { lanes, startedAt, finishedAt: null, inferredFrom: null, timeout };
  const ofStart = lanesOfTheStart(awaited);
  const open = awaited.filter((lane) => lane.state !== 'synced');
  if (open.length > 0) {
    // A late loop's wait runs from its own start.
    const isLate = !open.some((lane) => ofStart.includes(lane));
    return {
      ...unfinished,
      state: 'pending',
      startedAt: isLate ? Math.min(...open.map((lane) => lane.startedAt)) : startedAt,
    };
  }
  if (outdated.some((lane) => !lane.incidental) || (awaited.length === 0 && !firstEnd)) {
    const failing = lanes.filter((lane) => lane.incidental);
    return { ...unfinished, state: 'unseen', lanes: failing, startedAt: failing[0]?.startedAt ?? null };
  }
  const finishedAt =
    awaited.length > 0 ? Math.max(...ofStart.map((lane) => lane.syncedAt ?? 0)) : (firstEnd?.at ?? 0);
  return {
    ...unfinished,
    state: 'synced',
    finishedAt,
    inferredFrom: inferences.find((from) => from !== null) ?? null,
  };
}
