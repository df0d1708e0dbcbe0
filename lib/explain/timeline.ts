import { truncate } from '../text/format';
import type { LogEntry } from '../view/detail';
import type { Explained, LogMoment } from './explanation';

const mostMoments = 14;
const shortestGapMs = 1000;

function momentOf({ at, number, readable }: LogEntry): LogMoment[] {
  return at === null ? [] : [{ at, line: number, text: truncate(readable, 160) }];
}

/** A pause between lines that were not kept side by side may hide others, and does not count. */
function longestGapIn(lines: LogEntry[], isComplete: boolean): Explained['longestGap'] {
  let longest: Explained['longestGap'] = null;
  let from: LogMoment | undefined;
  lines.forEach((line, index) => {
    if (!isComplete && line.number !== (lines[index - 1]?.number ?? 0) + 1) from = undefined;
    const [to] = momentOf(line);
    const ms = from && to ? to.at - from.at : 0;
    if (from && to && ms >= shortestGapMs && ms > (longest?.ms ?? 0)) longest = { from, to, ms };
    if (to && !line.trace) from = to;
  });
  return longest;
}

export function timelineOf(
  lines: LogEntry[],
  evidence: Set<number>,
  isComplete: boolean,
): Pick<Explained, 'timeline' | 'longestGap'> {
  const longestGap = longestGapIn(lines, isComplete);
  const timed = lines.filter(({ at, trace }) => at !== null && !trace);
  const essential = new Set([
    timed[0]?.number,
    timed.at(-1)?.number,
    longestGap?.from.line,
    longestGap?.to.line,
    ...evidence,
  ]);
  const milestones = timed.filter(({ milestone, number }) => milestone && !essential.has(number));
  const room = Math.max(2, mostMoments - essential.size);
  const shown = new Set(
    milestones.length > room ? [...milestones.slice(0, room - 1), ...milestones.slice(-1)] : milestones,
  );
  return {
    timeline: timed.filter((line) => essential.has(line.number) || shown.has(line)).flatMap(momentOf),
    longestGap,
  };
}
