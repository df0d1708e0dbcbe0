import type { Span } from '../../lib/view/detail';
import type { Incident } from '../../lib/view/incident';

/** An open incident is seen every second and stored every minute. */
const recentMs = 150_000;

/** One that is open, but out of sight, is not known to be under way. */
export function isUnderWay({ to, lastSeenAt }: Incident, now: number): boolean {
  return to === null && now - lastSeenAt <= recentMs;
}

/** The time for which the trouble is known. */
export function spanOf(incident: Incident, now: number): Span {
  return { from: incident.from, to: incident.to ?? (isUnderWay(incident, now) ? now : incident.lastSeenAt) };
}
