import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import type { Run } from '../model/state';
import { parsePendingInformers } from '../parse/readyz';
import type { AttemptFacts } from './facts';
import { informersFromLog, markSynced, newInformer, unnamedSources, type Informer } from './informers';
import { isSameLoop } from './loops';
import { isPluralOf } from '../parse/log/kind-name';

export interface Sync {
  informers: Informer[];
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
function addInformersFromReadyz(informers: Informer[], run: Run): void {
  const own: Informer[] = [];
  const [, spans = []] = [...run.readyz.checks].find(([name]) => informerCheck.test(name)) ?? [];
  for (const span of spans) {
    const pending = span.state === 'failing' ? parsePendingInformers(span.reason ?? '') : [];
    if (span.state !== 'passing' && pending.length === 0) continue;
    for (const informer of own) if (!pending.includes(informer.source)) markSynced(informer, span.from);
    for (const source of pending) {
      if (own.some((informer) => informer.source === source)) continue;
      const informer =
        informers.find((known) => known.source === source) ?? newInformer(null, source, span.from, false);
      informer.incidental = false;
      own.push(informer);
      if (!informers.includes(informer)) informers.push(informer);
    }
  }
}

/** A loop's readiness gauge stands in for a log that is unread, or no longer holds the start. */
function addInformersFromGauges(informers: Informer[], { run, startedAt }: AttemptFacts): void {
  for (const { name, synced } of run?.metrics.latest?.loops ?? []) {
    if (synced == null || informers.some(({ loop }) => isSameLoop(loop, name))) continue;
    informers.push(newInformer(name, unnamedSources, startedAt ?? 0, false));
  }
}

/** Where a wait names no informer, a gauge may: one whose handlers are behind has its list. */
function addInformersFromBacklog(informers: Informer[], facts: AttemptFacts): void {
  const wait = informers.find(({ source, state }) => source === unnamedSources && state !== 'synced');
  const { latest, latestAt = null } = facts.run?.metrics ?? {};
  for (const { resource } of wait ? (latest?.informers ?? []) : []) {
    if (informers.some(({ source }) => isPluralOf(source, resource))) continue;
    informers.push({
      ...newInformer(null, resource, wait?.startedAt ?? 0, true),
      state: 'listed',
      listedAt: latestAt,
    });
  }
}

/** Ends a wait that the log left open, if something else shows that it ended, and says what. */
function settle(informer: Informer, facts: AttemptFacts): string | null {
  const gauges = [...(facts.run?.metrics.syncSeenAt ?? [])];
  const syncedAt = gauges.find(
    ([name, at]) => isSameLoop(informer.loop, name) && at >= informer.startedAt,
  )?.[1];
  if (syncedAt !== undefined) {
    markSynced(informer, syncedAt);
    return 'its readiness gauge';
  }
  const workedAt = informer.loop === null ? undefined : facts.run?.metrics.workSeenAt.get(informer.loop);
  if (workedAt !== undefined) {
    markSynced(informer, workedAt);
    return 'reconciles in its metrics';
  }
  if (
    informer.incidental &&
    informer.listedAt !== null &&
    informer.state === 'listed' &&
    facts.run?.metrics.workSeenAt.size
  ) {
    markSynced(informer, informer.listedAt);
    return 'reconciles in its metrics';
  }
  const wait = informer.openEndedWait;
  if (
    !wait ||
    !facts.ready ||
    facts.lines.some((line) => line.milestone?.kind === 'source-failing' && isFresh(line, facts))
  )
    return null;
  const next = facts.lines.find((line) => line.number > wait.number && line.milestone === null);
  if (next?.at == null || next.record.level === 'error') return null;
  markSynced(informer, next.at);
  return 'its log moving on, and its being Ready';
}

/** True for an open informer of a Ready process that says nothing about the present. */
function isOutdated(informer: Informer, facts: AttemptFacts, survivedTimeout: boolean): boolean {
  if (informer.state === 'synced' || isFresh(informer.failure, facts)) return false;
  // People cut the repeats out of a log that they save, so there an old error has not stopped.
  if (informer.incidental) return informer.failure !== null && !facts.isSnapshot;
  const isGauged = facts.run?.metrics.latest?.loops.some(
    ({ name, synced }) => synced === 0 && isSameLoop(informer.loop, name),
  );
  if (!facts.ready || isGauged) return false;
  const endMayBeUnread = facts.run?.logHasGap === true || facts.run?.signals.log?.available === false;
  const endMayBeUnlogged =
    informer.openEndedWait !== null && facts.until - informer.startedAt > openEndedWaitMs;
  return endMayBeUnread || endMayBeUnlogged || survivedTimeout;
}

/**
 * Where each source of a loop reports its own timeout, all do so before the manager stops.
 * One that reported none had synced, at a time that was not logged.
 */
function settleByNotTimingOut(informers: Informer[], lines: KeptLine[]): void {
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
  for (const informer of informers) {
    const reported = reports.some(({ source }) => source === informer.source);
    if (
      loop &&
      informer.loop === loop &&
      informer.state === 'pending' &&
      !reported &&
      /^[A-Z]/.test(informer.source)
    )
      informer.state = 'synced';
  }
}

/** Loops that start well after all the earlier ones have synced are later additions, not part of the start. */
function informersOfTheStart(awaited: Informer[]): Informer[] {
  const inOrder = awaited.toSorted((a, b) => a.startedAt - b.startedAt);
  let allSyncedAt = -Infinity;
  const late = inOrder.findIndex((informer, index) => {
    if (index > 0 && informer.startedAt - allSyncedAt > lateLoopMs) return true;
    allSyncedAt = Math.max(allSyncedAt, informer.syncedAt ?? Infinity);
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

  const logged = informersFromLog(lines);
  if (run) addInformersFromReadyz(logged, run);
  addInformersFromGauges(logged, facts);
  if (timeout) settleByNotTimingOut(logged, lines);
  const inferences = logged.map((informer) => (informer.state === 'synced' ? null : settle(informer, facts)));
  const outdated = logged.filter((informer) => isOutdated(informer, facts, survivedTimeout));
  const informers = logged.filter((informer) => !outdated.includes(informer));

  addInformersFromBacklog(informers, facts);

  const awaited = informers.filter((informer) => !informer.incidental);
  const firstEnd = lines.find(
    ({ milestone }) => milestone?.kind === 'workers-started' || milestone?.kind === 'sync-finished',
  );
  const startedAt =
    informers.length > 0 ? Math.min(...informers.map((informer) => informer.startedAt)) : null;
  const unfinished = { informers, startedAt, finishedAt: null, inferredFrom: null, timeout };
  const ofStart = informersOfTheStart(awaited);
  const open = awaited.filter((informer) => informer.state !== 'synced');
  if (open.length > 0) {
    // A late loop's wait runs from its own start.
    const isLate = !open.some((informer) => ofStart.includes(informer));
    return {
      ...unfinished,
      state: 'pending',
      startedAt: isLate ? Math.min(...open.map((informer) => informer.startedAt)) : startedAt,
    };
  }
  if (outdated.some((informer) => !informer.incidental) || (awaited.length === 0 && !firstEnd)) {
    const failing = informers.filter((informer) => informer.incidental);
    return { ...unfinished, state: 'unseen', informers: failing, startedAt: failing[0]?.startedAt ?? null };
  }
  const finishedAt =
    awaited.length > 0 ? Math.max(...ofStart.map((informer) => informer.syncedAt ?? 0)) : (firstEnd?.at ?? 0);
  return {
    ...unfinished,
    state: 'synced',
    finishedAt,
    inferredFrom: inferences.find((from) => from !== null) ?? null,
  };
}
