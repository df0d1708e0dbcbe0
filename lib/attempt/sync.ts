import type { KeptLine } from '../model/kept-log';
import type { Run } from '../model/state';
import { parsePendingInformers } from '../parse/readyz';
import type { AttemptFacts } from './attempt';
import { lanesFromLog, markSynced, newLane, type Lane } from './lanes';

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

/** The API server library's `informer-sync` check names the informers that it still waits for. */
function addLanesFromReadyz(lanes: Lane[], run: Run): void {
  const own: Lane[] = [];
  for (const span of run.readyz.checks.get('informer-sync') ?? []) {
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

function settleByMetrics(lanes: Lane[], run: Run): boolean {
  let settled = false;
  for (const lane of lanes) {
    const workedAt = lane.loop === null ? undefined : run.metrics.workSeenAt.get(lane.loop);
    if (workedAt === undefined || lane.state === 'synced') continue;
    markSynced(lane, workedAt);
    settled = true;
  }
  return settled;
}

/** Hand-written waits often log no end. One is over once the process has moved on and is Ready. */
function settleByMovingOn(lanes: Lane[], facts: AttemptFacts): boolean {
  const open = lanes.filter((lane) => lane.state !== 'synced');
  const [wait] = open;
  if (!facts.ready || !wait || open.length > 1 || wait.loop !== null || wait.incidental) return false;
  const lastWait = facts.lines.findLast((line) => line.milestone?.kind === 'sync-started');
  if (!lastWait || /^Waiting for caches to sync\b/.test(lastWait.record.message)) return false;
  const next = facts.lines.find((line) => line.number > lastWait.number && line.milestone === null);
  if (next?.at == null || next.record.level === 'error') return false;
  markSynced(wait, next.at);
  return true;
}

export function readSync(facts: AttemptFacts): Sync {
  const { run, lines, until } = facts;
  const lanes = lanesFromLog(lines).filter(
    (lane) => !(lane.incidental && lane.failure?.at != null && until - lane.failure.at > errorLifetimeMs),
  );
  if (run) addLanesFromReadyz(lanes, run);
  const byMetrics = run !== null && settleByMetrics(lanes, run);
  const byMovingOn = settleByMovingOn(lanes, facts);

  const awaited = lanes.filter((lane) => !lane.incidental);
  const pending = awaited.some((lane) => lane.state !== 'synced');
  const ends = lines.filter(
    ({ milestone }) => milestone?.kind === 'workers-started' || milestone?.kind === 'sync-finished',
  );
  const timeout = lines.find((line) => line.milestone?.kind === 'sync-timed-out') ?? null;
  // With part of the log unread, the line that ended the wait may simply have been missed.
  const endMayBeMissed =
    pending && facts.ready && run?.logHasGap === true && !lanes.some((lane) => lane.failure);
  if (endMayBeMissed || (awaited.length === 0 && ends.length === 0)) {
    const seen = endMayBeMissed ? [] : lanes;
    return {
      lanes: seen,
      state: 'unseen',
      startedAt: seen[0]?.startedAt ?? null,
      finishedAt: null,
      inferredFrom: null,
      timeout,
    };
  }

  const finishes = awaited.length > 0 ? awaited.map((lane) => lane.syncedAt ?? 0) : [ends[0]?.at ?? 0];
  return {
    lanes,
    state: pending ? 'pending' : 'synced',
    startedAt: lanes.length > 0 ? Math.min(...lanes.map((lane) => lane.startedAt)) : null,
    finishedAt: pending ? null : Math.max(...finishes),
    inferredFrom:
      (byMetrics && 'reconciles in its metrics') ||
      (byMovingOn && 'its log moving on, and its being Ready') ||
      null,
    timeout,
  };
}
