import { isApplicationFrame } from '../../lib/frameworks/read/frames';
import type { Frame, Goroutine } from '../../lib/observations/questions';
import { redact } from '../../lib/parse/redact';
import { ANSWERS } from '../collect/limits';

const { maxStacks, maxFrames } = ANSWERS.stacks;

/** Merges equal stacks, and keeps the most telling ones, cut short and redacted. */
export function condenseStacks(goroutines: Goroutine[]): Goroutine[] {
  const merged = new Map<string, Goroutine>();
  for (const goroutine of goroutines) {
    const { state, frames, createdBy, waitMinutes } = goroutine;
    const places = [...frames, createdBy].map((frame) => `${frame?.function} ${frame?.file}:${frame?.line}`);
    const key = [state, ...places].join('\n');
    const same = merged.get(key);
    if (!same) merged.set(key, { ...goroutine });
    else {
      same.count += goroutine.count;
      if (waitMinutes !== null) same.waitMinutes = Math.max(waitMinutes, same.waitMinutes ?? 0);
    }
  }
  return [...merged.values()]
    .map((goroutine) => ({ goroutine, rank: rankOf(goroutine) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, maxStacks)
    .map(({ goroutine }) => ({
      ...goroutine,
      state: goroutine.state && redact(goroutine.state),
      frames: innermost(goroutine.frames).map(redacted),
      createdBy: goroutine.createdBy && redacted(goroutine.createdBy),
    }));
}

/** A blocked send is what a dump is taken for, so no number of idle workers may push it out. */
function rankOf({ frames, state }: Goroutine): number {
  return (frames.some(isApplicationFrame) ? 0 : 2) + (state?.startsWith('chan send') ? 0 : 1);
}

/** The first application frame stays, however deep it lies. */
function innermost(frames: Frame[]): Frame[] {
  const first = frames.findIndex(isApplicationFrame);
  if (first < maxFrames) return frames.slice(0, maxFrames);
  return [...frames.slice(0, maxFrames - 1), ...frames.slice(first, first + 1)];
}

function redacted(frame: Frame): Frame {
  return { ...frame, function: redact(frame.function), file: frame.file && redact(frame.file) };
}
