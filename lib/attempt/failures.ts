import { burstMs, longestBackOffMs } from '../model/error-streaks';
import type { KeptLine } from '../model/kept-log';
import type { AttemptFacts } from './facts';
import { reportsProblem, isSurvivable, isTolerated, statementText } from './statements';
import { errorLifetimeMs } from './sync';

/** An error that a running process has logged, and that no success is known to have ended. */
export interface Failure {
  line: KeptLine;
  text: string;
  loop: string | null;
  object: string | null;
  count: number;
  since: number;
  lastAt: number;
  /** It has outlasted the retries that clear a passing error. */
  persists: boolean;
  /** Its next try is not yet overdue. An overdue one has probably succeeded, in silence. */
  stands: boolean;
}

const persistence = { count: 3, ms: 10_000 };
const gaveUpLifetimeMs = 3_600_000;
/** The log of a healthy pod is read only every two minutes. */
const unreadMs = 150_000;

/** Two writers met, or a watch must list again: a retry is the cure. */
const passing =
  /the object has been modified|too old resource version|Operation cannot be fulfilled|status code 'Conflict'/;
const refusedEvent = /cannot (?:create|patch|update) resource "events"/;

function patienceMs({ milestone, reconcile }: KeptLine, longestGapMs: number, isLast: boolean): number {
  if (milestone) return Math.min(errorLifetimeMs, 4 * longestGapMs + 10_000);
  if (reconcile?.retryMs !== undefined) return Math.min(gaveUpLifetimeMs, reconcile.retryMs + 15_000);
  // A program that works in rounds says nothing until the next.
  if (longestGapMs < burstMs && (reconcile ? reconcile.handler : isLast)) return errorLifetimeMs;
  return Math.min(longestBackOffMs * 1.1, 2.2 * longestGapMs) + 10_000;
}

function counts(line: KeptLine, text: string): boolean {
  if (passing.test(text)) return false;
  if (line.reconcile) return true;
  if (line.milestone) return line.milestone.kind === 'source-failing' && !isSurvivable(line);
  return reportsProblem(line) && !isSurvivable(line) && !isTolerated(line) && !refusedEvent.test(text);
}

export function readFailures({ lines, until }: AttemptFacts): Failure[] {
  const stopping = lines.findLast(({ milestone }) => milestone?.kind === 'shutdown');
  const isStopping = stopping !== undefined && until - (stopping.at ?? 0) < 60_000;
  const now = (isStopping ? stopping.at : null) ?? until;
  const lastOrdinary = lines.findLast(
    ({ block, milestone }) => block?.kind === 'routine' && milestone?.kind !== 'probe-echo',
  );
  return lines.flatMap((line) => {
    const { streak, origin, reconcile, milestone, at: lastAt } = line;
    if (!streak || lastAt === null) return [];
    const { count, spanMs, longestGapMs } = streak;
    const since = lastAt - spanMs;
    const overdueMs =
      now - lastAt - patienceMs(line, longestGapMs, line.number > (lastOrdinary?.number ?? 0));
    const text =
      overdueMs > (reconcile ? longestBackOffMs : unreadMs) || since > now ? '' : statementText(line);
    if (text === '' || !counts(line, text)) return [];
    const repeats =
      count >= persistence.count &&
      (milestone !== null || (spanMs >= persistence.ms && spanMs > longestGapMs + burstMs));
    const isAnnounced = reconcile?.retryMs !== undefined && now - since >= persistence.ms;
    const { loop = null, object = null } = origin ?? {};
    const persists = repeats || isAnnounced;
    return { line, text, loop, object, count, since, lastAt, persists, stands: overdueMs <= 0 };
  });
}
