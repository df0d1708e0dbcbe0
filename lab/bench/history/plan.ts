import type { Span } from '../../../lib/view/detail';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** A day short of the default retention, so that nothing expires while it is measured. */
const DAYS = 13;
export const CONTROLLERS = 40;
const LOOP_MS = 30 * MINUTE;
const LOOPS_A_DAY = 3;
/** On these days the first few controllers break together. */
const SHARED_FAULT = { days: [3, 10], controllers: 10 };
const UNOBSERVED_DAYS = [4, 9];

/** A Deployment of the cluster. */
export interface Subject {
  namespace: string;
  name: string;
  uid: string;
}

/** The time for which one revision ran. */
export interface Release extends Span {
  number: number;
  crashes: boolean;
}

export interface Schedule {
  subject: Subject;
  releases: Release[];
}

/** What happened, and when. */
export interface Plan extends Span {
  schedules: Schedule[];
  /** When whyz was not running. No release begins or ends in these. */
  unobserved: Span[];
}

export function planOf(subjects: Subject[], now: number): Plan {
  const to = Math.floor(now / 1000) * 1000;
  const from = to - DAYS * DAY;
  return {
    from,
    to,
    schedules: subjects.map((subject, index) => ({ subject, releases: releasesOf(index, { from, to }) })),
    unobserved: UNOBSERVED_DAYS.map((day) => ({
      from: from + day * DAY + 16 * HOUR,
      to: from + day * DAY + 18 * HOUR,
    })),
  };
}

/** One a day, in the day's first ten hours. A release that crashes is mended half an hour later. */
function releasesOf(index: number, { from, to }: Span): Release[] {
  const starts = Array.from({ length: DAYS }, (_, day) => {
    const shared = SHARED_FAULT.days.includes(day) && index < SHARED_FAULT.controllers;
    const at = from + day * DAY + MINUTE + (shared ? 0 : (index / CONTROLLERS) * 10 * HOUR);
    if (!shared && (day === 0 || Math.floor(index / LOOPS_A_DAY) !== day)) return [{ at, crashes: false }];
    return [
      { at, crashes: true },
      { at: at + LOOP_MS, crashes: false },
    ];
  }).flat();
  return starts.map(({ at, crashes }, place) => ({
    number: place + 1,
    from: Math.round(at),
    to: Math.round(starts[place + 1]?.at ?? to),
    crashes,
  }));
}
