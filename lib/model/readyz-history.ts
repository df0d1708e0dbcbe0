import type { ReadyzReading } from '../observations/readings';
import type { CheckStrip } from '../view/detail';

type CheckSpan = CheckStrip['spans'][number];

export interface ReadyzHistory {
  /** Null when the last request got no answer. */
  latest: ReadyzReading | null;
  latestAt: number | null;
  /** The endpoint as a whole. */
  overall: CheckSpan[];
  checks: Map<string, CheckSpan[]>;
}

const limits = { spans: 60, checks: 60 };

/** Steady pods are polled every 30 s; after a longer pause nobody knows what happened in between. */
const longestPollGapMs = 75_000;

export function emptyReadyzHistory(): ReadyzHistory {
  return { latest: null, latestAt: null, overall: [], checks: new Map() };
}

function extend(spans: CheckSpan[], at: number, state: CheckSpan['state'], reason: string | null): void {
  const last = spans.at(-1);
  const continues = last !== undefined && at - last.to <= longestPollGapMs;
  if (continues) last.to = Math.max(last.to, at);
  if (continues && last.state === state && last.reason === reason) return;
  if (spans.push({ from: at, to: at, state, reason }) > limits.spans) spans.splice(limits.spans / 2, 1);
}

export function addReadyz(history: ReadyzHistory, at: number, reading: ReadyzReading): void {
  history.latest = reading;
  history.latestAt = at;
  extend(history.overall, at, reading.ok ? 'passing' : 'failing', reading.body);
  for (const check of reading.checks) {
    if (!history.checks.has(check.name) && history.checks.size < limits.checks)
      history.checks.set(check.name, []);
    const spans = history.checks.get(check.name);
    if (spans) extend(spans, at, check.ok ? 'passing' : 'failing', check.reason);
  }
}

export function addNoAnswer(history: ReadyzHistory, at: number, why: string): void {
  history.latest = null;
  history.latestAt = at;
  for (const spans of [history.overall, ...history.checks.values()]) extend(spans, at, 'no-answer', why);
}

/** When the present unbroken stretch of this state began. */
export function inStateSince(spans: CheckSpan[], state: CheckSpan['state']): number | null {
  return spans[spans.findLastIndex((span) => span.state !== state) + 1]?.from ?? null;
}
