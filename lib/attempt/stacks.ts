import type { KeptLine } from '../model/kept-log';
import {
  isApplicationFrame,
  parseGoroutines,
  shortFunction,
  type Frame,
  type Goroutine,
} from '../parse/go-stack';
import type { AttemptFacts } from './attempt';

/** Every goroutine of a process at one moment. */
export interface Stacks {
  at: number | null;
  goroutines: Goroutine[];
  /** The kept lines that the frames' indexes refer to; null for a dump from pprof. */
  lines: KeptLine[] | null;
}

/** From the pprof endpoint, or else from the dump that SIGQUIT writes to the log. */
export function readStacks({ run, lines }: AttemptFacts): Stacks | null {
  if (run?.stacks) return { ...run.stacks, lines: null };
  const start = lines.findLastIndex((line) => line.text.startsWith('SIGQUIT: '));
  if (start < 0) return null;
  const dump = lines.slice(start);
  return { at: dump[0]?.at ?? null, goroutines: parseGoroutines(dump.map((line) => line.text)), lines: dump };
}

export function placeOf({ file, line }: Frame): string | null {
  return file === null ? null : `${file.split('/').at(-1)}:${line}`;
}

export function describeFrame(frame: Frame): string {
  const place = placeOf(frame);
  return `${shortFunction(frame.function)}${place ? ` (${place})` : ''}`;
}

function runs(goroutine: Goroutine, pattern: RegExp): boolean {
  return goroutine.frames.some((frame) => pattern.test(frame.function));
}

const mainFunction = /^main\.main$/;
const worker = /\.(?:Reconcile|reconcileHandler|processNextWorkItem)$/;
const eventHandler = /\(\*processorListener\)\.run/;
const managerLoop = /\(\*controllerManager\)\.Start$/;

/** Main first, then workers and event handlers: what these wait for holds the controller up. */
export function essentialGoroutines({ goroutines }: Stacks): Goroutine[] {
  const inApplication = goroutines.filter(
    (goroutine) => goroutine.frames.some(isApplicationFrame) && !runs(goroutine, managerLoop),
  );
  return [mainFunction, worker, eventHandler].flatMap((role) =>
    inApplication.filter((goroutine) => runs(goroutine, role)),
  );
}

export function busyHandler(stacks: Stacks): Goroutine | null {
  return essentialGoroutines(stacks).find((goroutine) => runs(goroutine, eventHandler)) ?? null;
}

/** A goroutine whose own code is sending on a channel that nobody empties. */
export function blockedSender(stacks: Stacks, anyGoroutine: boolean): Goroutine | null {
  const isBlocked = ({ state, frames }: Goroutine): boolean => {
    const sender = frames.find((frame) => !frame.function.startsWith('runtime.'));
    return state?.startsWith('chan send') === true && sender !== undefined && isApplicationFrame(sender);
  };
  return (
    essentialGoroutines(stacks).find(isBlocked) ??
    (anyGoroutine ? stacks.goroutines.find(isBlocked) : null) ??
    null
  );
}
