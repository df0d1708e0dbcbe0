/** Wording that the terminal and the copied timeline share. */
import { formatDuration } from '../text/format';
import type { Span } from './detail';
import type { Incident, IncidentReport } from './incident';
import { revisionName } from './summary-rollout';

/** `2026-03-14 03:00:00`, in UTC. */
export function utcTime(at: number): string {
  return new Date(at).toISOString().slice(0, 19).replace('T', ' ');
}

/** Names the day once, if it can. */
export function describeSpan({ from, to }: Span): string {
  const [start, end] = [utcTime(from), utcTime(to)];
  return `${start} to ${start.slice(0, 10) === end.slice(0, 10) ? end.slice(11) : end}`;
}

/** An open incident is seen every second and stored every minute. */
const recentMs = 150_000;

export function describeLength(incident: Incident, now: number): string {
  const { from, to, lastSeenAt, beganUnobserved, ending } = incident;
  if (to === null && now - lastSeenAt > recentMs)
    return `for at least ${formatDuration(lastSeenAt - from)}, last seen at ${utcTime(lastSeenAt)}`;
  const atLeast = beganUnobserved || ending?.how === 'unobserved' ? 'at least ' : '';
  return `for ${atLeast}${formatDuration((to ?? now) - from)}${to === null ? ', and not over' : ''}`;
}

/** The revision and the harm, as sentences. */
export function describeExtent(incident: Incident): string {
  const { from, failingUntil, revision, notReconcilingMs, beganUnobserved } = incident;
  return [
    ...(beganUnobserved ? ['It was under way when whyz first looked.'] : []),
    ...(failingUntil === undefined
      ? []
      : [`After ${formatDuration(failingUntil - from)} it was only at risk.`]),
    ...(revision ? [`It was on ${revisionName(revision)}.`] : []),
    ...(notReconcilingMs > 0 ? [`whyz saw nothing reconcile for ${formatDuration(notReconcilingMs)}.`] : []),
  ].join(' ');
}

/** The parts of the range of which the list says nothing, oldest first. */
export function gapsOf({ from, to, keptSince, unobserved }: IncidentReport): (Span & { why: string })[] {
  const keptFrom = Math.min(keptSince ?? to, to);
  return [
    ...(keptFrom > from || keptSince === null ? [{ from, to: keptFrom, why: 'No history' }] : []),
    ...unobserved.map((span) => ({ ...span, why: 'Not observed' })),
  ];
}

/** An empty list means a quiet night only if whyz watched all of it. */
export function describeNone(report: IncidentReport): string {
  const gaps = gapsOf(report);
  if (gaps.length === 0) return 'No controller was failing or at risk.';
  const missedMs = gaps.reduce((sum, { from, to }) => sum + to - from, 0);
  return missedMs >= report.to - report.from
    ? 'whyz observed none of this time, so it cannot say whether anything failed.'
    : `None in the time that whyz observed. It cannot speak for the other ${formatDuration(missedMs)}.`;
}
