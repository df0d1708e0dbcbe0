import type { Attempt } from '../attempt/attempt';
import type { KeptLine } from '../model/kept-log';
import type { Run, SeenEvent } from '../model/state';
import type { EventFact } from '../observations/facts';
import { readableLine } from '../parse/log/readable';
import { measured, unknown, type Based } from '../view/basis';
import type {
  AttemptDetail,
  AttemptState,
  AttemptSummary,
  CheckStrip,
  LogEntry,
  SignalStatus,
  Span,
} from '../view/detail';
import type { Judged } from '../verdict/judge';
import { highlightsOf } from './highlights';
import { syncDetail } from './sync-view';
import { outagesOf } from '../rollout/outages';

/** How much of a long-running attempt's recent past the charts show. */
const recentMs = 600_000;

export function stateOf({ attempt, cause }: Judged): AttemptState {
  if (attempt.progress === 'ended') return attempt.crashed ? 'crashed' : 'stopped';
  return cause ? 'stuck' : attempt.progress;
}

export function summaryOf(judged: Judged): AttemptSummary {
  const { id, pod, container, run, startedAt, endedAt } = judged.attempt;
  return {
    id,
    pod: pod?.name ?? '',
    container: container?.name ?? '',
    revision: pod?.revision ?? null,
    restart: run?.restart ?? container?.restartCount ?? 0,
    state: stateOf(judged),
    startedAt,
    endedAt,
    exit: run?.end && run.end.exitCode >= 0 ? { code: run.end.exitCode, reason: run.end.reason } : null,
    backOffMs: run?.backOffMs ?? null,
    cause: judged.cause,
    warnings: judged.warnings,
    retrying: judged.work.retrying,
    outages: outagesOf(judged),
  };
}

function windowOf({ phases, startedAt, endedAt, until }: Attempt): AttemptDetail['window'] {
  const start = phases[0]?.startedAt ?? startedAt ?? until;
  // Rounded, so that the view of a steady controller does not change with every tick.
  const recent = Math.floor((until - recentMs) / 60_000) * 60_000;
  return { from: Math.max(start, recent), to: endedAt };
}

function unobservedOf({ run, startedAt, until }: Attempt, outages: Span[], from: number): Span[] {
  const before = { from: startedAt ?? until, to: run?.polledSince ?? until };
  return [before, ...outages]
    .map((span) => ({ from: Math.max(span.from, from), to: Math.min(span.to, until) }))
    .filter((span) => span.to - span.from > 2000);
}

function checksOf({ run, endedAt }: Attempt): Based<CheckStrip[]> {
  if (!run) return unknown('No process has started yet.');
  const { checks, overall, latest } = run.readyz;
  const signal = run.signals.readyz;
  if (checks.size > 0)
    return measured(
      [...checks].map(([name, spans]) => ({ name, spans: structuredClone(spans) })),
      '/readyz',
    );
  if (overall.length > 0)
    return measured([{ name: latest?.path ?? '/readyz', spans: structuredClone(overall) }], '/readyz');
  if (signal?.available === false) return unknown(signal.why, signal.remedy);
  return unknown(
    endedAt === null
      ? 'Its /readyz has not been asked yet.'
      : 'This run ended before whyz could ask its /readyz.',
  );
}

function signalsOf(run: Run | null): SignalStatus[] {
  return (['log', 'readyz', 'metrics', 'pprof'] as const).flatMap((signal) => {
    const state = run?.signals[signal];
    return state ? { signal, route: null, why: null, remedy: null, ...state } : [];
  });
}

function plainEvent({ uid, about, type, reason, message, count, firstAt, lastAt }: SeenEvent): EventFact {
  return { uid, about, type, reason, message, count, firstAt, lastAt };
}

/** Routine events repeat for every run, and their latest time belongs to the latest. */
function isOwn({ type, lastAt }: SeenEvent, { endedAt, isLatest }: Attempt): boolean {
  return type === 'Warning' || isLatest || endedAt === null || (lastAt ?? 0) <= endedAt;
}

export function attemptDetailOf(
  judged: Judged,
  workloadEvents: SeenEvent[],
  outages: Span[],
  all: Attempt[],
): Omit<AttemptDetail, 'baseline'> {
  const { attempt } = judged;
  const window = windowOf(attempt);
  const meanwhile = workloadEvents.filter(
    ({ lastAt }) => (lastAt ?? 0) >= window.from - 1000 && (lastAt ?? 0) <= attempt.until,
  );
  return {
    ...summaryOf(judged),
    ...highlightsOf(judged),
    image: attempt.container?.image ?? '',
    node: attempt.pod?.node ?? null,
    window,
    unobserved: unobservedOf(attempt, outages, window.from),
    phases: attempt.phases,
    readyAt: attempt.run?.readyAt ?? null,
    deadlines: attempt.deadlines,
    sync: syncDetail(attempt, all),
    queues: attempt.queues,
    checks: checksOf(attempt),
    signals: signalsOf(attempt.run),
    events: [...new Set([...meanwhile, ...attempt.events.filter((event) => isOwn(event, attempt))])]
      .sort((a, b) => (a.lastAt ?? 0) - (b.lastAt ?? 0))
      .map(plainEvent),
  };
}

export function logEntryOf({ number, at, text, record, milestone, trace }: KeptLine): LogEntry {
  const isStep =
    milestone !== null &&
    !['probe-echo', 'source-failing', 'source-skipped', 'helper', 'shutdown'].includes(milestone.kind);
  const readable = record.encoding === 'plain' ? record.message : readableLine(record);
  return { number, at, level: record.level, text, readable, milestone: isStep, ...(trace && { trace }) };
}
