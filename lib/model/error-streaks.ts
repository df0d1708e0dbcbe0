import type { Milestone, Origin, Reconcile } from '../frameworks/read/framework';
import { fingerprint } from '../parse/log/problem';
import type { LogRecord } from '../parse/log/record';
import type { Streak } from '../observations/readings';

export interface StreakLine {
  at: number | null;
  record: LogRecord;
  milestone: Milestone | null;
  reconcile: Reconcile | null;
  origin: Origin | null;
  /** Only the latest line of a streak carries it. */
  streak: Streak | null;
}

const limits = { streaks: 60, linesEach: 3, loops: 50 };
/** A workqueue's back-off ends at this. */
export const longestBackOffMs = 1_000_000;
/** Lines closer together than this belong to one try. */
export const burstMs = 1000;
const longestPeriodMs = 330_000;

/** Whether an error after this pause is the next retry, and not a new failure after a success. */
function continues({ count, longestGapMs }: Streak, gapMs: number, line: StreakLine): boolean {
  const isFirstPause = count === 1 || (longestGapMs < burstMs && !line.reconcile);
  if (Math.abs(gapMs - longestBackOffMs) < 10_000) return true;
  // A back-off doubles, and its jitter may double that again.
  return gapMs <= (isFirstPause ? longestPeriodMs : 4 * longestGapMs + 5000);
}

function workOf({ origin, reconcile }: StreakLine): string {
  return `${origin?.loop}\n${origin?.object}\n${reconcile?.handler}\n`;
}

/** An informer, and a framework's line about an object, may wrap another error at each try. */
function errorOf({ milestone, reconcile, origin, record }: StreakLine): string {
  if (milestone?.kind === 'source-failing') return milestone.source;
  return reconcile && origin?.object ? '' : fingerprint(record);
}

/** Follows each error that repeats until a success ends it, and remembers each loop's latest success. */
export class ErrorStreaks<Line extends StreakLine> {
  private readonly streaks = new Map<string, Line[]>();
  private readonly successes = new Map<string | null, Line>();

  failed(line: Line): void {
    const key = workOf(line) + errorOf(line);
    const lines = this.streaks.get(key) ?? [];
    const last = lines.at(-1);
    if (last?.reconcile && line.reconcile?.isPostscript) {
      last.reconcile = { ...last.reconcile, retryMs: line.reconcile.retryMs };
      lines.splice(-1, 0, line);
      lines.splice(0, lines.length - limits.linesEach);
      return;
    }
    if (!last && !this.makeRoom(line.at ?? 0)) return;
    const [earlier, gapMs] = [last?.streak, Math.max(0, (line.at ?? 0) - (last?.at ?? 0))];
    line.streak =
      earlier && continues(earlier, gapMs, line)
        ? {
            count: earlier.count + 1,
            spanMs: earlier.spanMs + gapMs,
            longestGapMs: Math.max(earlier.longestGapMs, gapMs),
          }
        : { count: 1, spanMs: 0, longestGapMs: 0 };
    this.end(key);
    this.streaks.set(key, [...lines, line].slice(-limits.linesEach));
  }

  succeeded(line: Line): void {
    const [work, loop] = [workOf(line), line.origin?.loop ?? null];
    for (const key of this.streaks.keys()) if (key.startsWith(work)) this.end(key);
    if (this.successes.has(loop) || this.successes.size < limits.loops) this.successes.set(loop, line);
  }

  lines(): Line[] {
    return [...this.streaks.values(), [...this.successes.values()]].flat();
  }

  private end(key: string): void {
    const last = this.streaks.get(key)?.at(-1);
    if (last) last.streak = null;
    this.streaks.delete(key);
  }

  /** When a thousand objects fail in turn, dropping the stalest would follow none to its second try. */
  private makeRoom(now: number): boolean {
    if (this.streaks.size < limits.streaks) return true;
    for (const [index, [key, lines]] of [...this.streaks].entries()) {
      const { at, streak } = lines.at(-1) ?? {};
      const slackMs = index < limits.streaks / 2 ? longestPeriodMs : 10_000;
      if (now - (at ?? 0) <= 4 * (streak?.longestGapMs ?? 0) + slackMs) continue;
      this.end(key);
      return true;
    }
    return false;
  }
}
