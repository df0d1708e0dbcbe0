import type { Attempt } from '../../attempt/attempt';
import { describeFrame, placeOf, type Stacks } from '../../attempt/stacks';
import { isApplicationFrame } from '../../frameworks/read/frames';
import type { KeptLine } from '../../model/kept-log';
import type { EventFact } from '../../observations/facts';
import { shortFunction } from '../../parse/go-stack';
import type { Goroutine } from '../../observations/questions';
import { oneLine } from '../../text/clean';
import { formatDuration } from '../../text/format';
import type { Evidence, StackView } from '../../view/finding';
import { statementOf } from './statement';
import { gist } from './shorten';

const longestEvidence = 420;

export function evidence(source: Evidence['source'], text: string, at?: number | null): Evidence {
  const whole = oneLine(text);
  return {
    source,
    text: whole.length > longestEvidence ? gist(whole, longestEvidence) : whole,
    ...(at != null && { at }),
  };
}

export function logEvidence(line: KeptLine, text: string = statementOf(line).text): Evidence {
  return { ...evidence('log', text, line.at), line: line.number };
}

export function eventEvidence(event: EventFact): Evidence {
  const count = event.count > 1 ? ` (${event.count} times)` : '';
  return evidence('event', `${event.reason}: ${event.message}${count}`, event.lastAt);
}

/** Names the goroutine's first application frame. */
export function stackEvidence(stacks: Stacks, goroutine: Goroutine, lead: string): Evidence[] {
  const frame = goroutine.frames.find(isApplicationFrame);
  if (!frame) return [];
  const line = stacks.lines?.[frame.index];
  const text = `${lead} ${describeFrame(frame)}`;
  return [line ? logEvidence(line, text) : evidence('stack', text, stacks.at)];
}

export function stackView(
  { frames, createdBy }: Goroutine,
  title: string,
  stacks: Pick<Stacks, 'lines'>,
): StackView {
  return {
    title,
    from: stacks.lines ? 'its log' : 'its pprof endpoint',
    frames: frames.slice(0, 20).map((frame) => ({
      function: shortFunction(frame.function),
      place: placeOf(frame),
      application: isApplicationFrame(frame),
    })),
    createdBy: createdBy && { function: shortFunction(createdBy.function), place: placeOf(createdBy) },
  };
}

export function livedMs({ startedAt, until }: Attempt): number | null {
  return startedAt === null ? null : until - startedAt;
}

/** How the attempt ended: it closes every cause's evidence. */
export function outcomeEvidence(attempt: Attempt): Evidence[] {
  const { run, container, sync, probeKill } = attempt;
  if (!run?.end) return [];
  const lived = livedMs(attempt);
  const after = lived === null ? '' : lived < 1000 ? ' within a second' : ` after ${formatDuration(lived)}`;
  const reason = run.end.reason && run.end.reason !== 'Error' ? ` (${run.end.reason})` : '';
  const who = container?.name ? `Container ${container.name}` : 'It';
  return [
    ...(sync.timeout ? [logEvidence(sync.timeout)] : []),
    ...(probeKill?.killing ? [eventEvidence(probeKill.killing)] : []),
    evidence(
      'status',
      `${who} ${run.end.exitCode < 0 ? 'ended' : `exited with code ${run.end.exitCode}`}${reason}${after}`,
      run.end.finishedAt,
    ),
  ];
}
