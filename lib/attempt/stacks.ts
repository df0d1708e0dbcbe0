import { isApplicationFrame } from '../frameworks/read/frames';
import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import { parseGoroutines, shortFunction } from '../parse/go-stack';
import type { Frame, Goroutine } from '../observations/questions';
import type { AttemptFacts } from './facts';

/** Every goroutine of a process at one moment. */
export interface Stacks {
  at: number | null;
  goroutines: Goroutine[];
  /** The kept lines that the frames' indexes refer to; null for a dump from pprof. */
  lines: KeptLine[] | null;
}

/** A lone stack below a logged line is a recovered panic's, and says nothing of the other goroutines. */
function profileStart(lines: KeptLine[]): number {
  const start = lines.findIndex(({ text }) => /^(?:goroutine (?:\d|profile: )|\d{1,15} @ 0x)/.test(text));
  const isLoggedBelow = lines.slice(start).some(({ record }) => record.encoding !== 'plain');
  const isPrinted = lines[start + 1]?.text.startsWith('runtime/debug.Stack');
  return isLoggedBelow || isPrinted ? -1 : start;
}

/** From the pprof endpoint, or else from a dump in the log: SIGQUIT's, or a saved profile. */
export function readStacks({ run, lines, crashed }: AttemptFacts): Stacks | null {
  if (run?.stacks) return { ...run.stacks, lines: null };
  const quit = lines.findLastIndex((line) => line.text.startsWith('SIGQUIT: '));
  const start = quit < 0 && run?.withoutStatus && !crashed ? profileStart(lines) : quit;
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
const worker = phrase('workerFrame');
const eventHandler = phrase('handlerFrame');
const managerLoop = phrase('managerFrame');
const awaitsSync = phrase('syncFrame');
const serving = new RegExp(
  String.raw`^net/http\.\(\*Server\)\.Serve|grpc\.\(\*Server\)\.Serve|${phrase('electionFrame').source}`,
);

/** Main first, then workers and event handlers: what these wait for holds the controller up. */
export function essentialGoroutines({ goroutines }: Stacks): Goroutine[] {
  const inApplication = goroutines.filter(
    (goroutine) => goroutine.frames.some(isApplicationFrame) && !runs(goroutine, managerLoop),
  );
  return [mainFunction, worker, eventHandler].flatMap((role) =>
    inApplication.filter((goroutine) => runs(goroutine, role)),
  );
}

/** The goroutine that shows, with no other evidence, that the start never finished. */
export function stalledStart(stacks: Stacks): Goroutine | null {
  const { goroutines } = stacks;
  const syncing = goroutines.find(
    (goroutine) => runs(goroutine, awaitsSync) && (goroutine.waitMinutes ?? 0) > 0,
  );
  const main = essentialGoroutines(stacks).find((goroutine) => runs(goroutine, mainFunction));
  if (!main || runs(main, serving)) return syncing ?? null;
  if (runs(main, awaitsSync) || runs(main, /^sync\.\(\*(?:RW)?Mutex\)/)) return main;
  // A main goroutine that is through waits for the signal to stop, in its own code.
  const top = main.frames.find((frame) => !frame.function.startsWith('runtime.'));
  const awaitsStop = /^main\.(?:main|run)$|\.(?:Run|Start)$/.test(top?.function ?? '');
  const hasWorkers = goroutines.some((goroutine) => runs(goroutine, worker));
  return hasWorkers || awaitsStop || main.state === 'running' ? (syncing ?? null) : main;
}

export function busyHandler(stacks: Stacks): Goroutine | null {
  return essentialGoroutines(stacks).find((goroutine) => runs(goroutine, eventHandler)) ?? null;
}

/** A goroutine whose own code is sending on a channel that nobody empties. */
export function blockedSender(stacks: Stacks, anyGoroutine: boolean): Goroutine | null {
  const isBlocked = ({ state, frames }: Goroutine): boolean => {
    const sender = frames.find((frame) => !frame.function.startsWith('runtime.'));
    const sends =
      state?.startsWith('chan send') ?? frames.some((frame) => frame.function === 'runtime.chansend');
    return sends && sender !== undefined && isApplicationFrame(sender);
  };
  return (
    essentialGoroutines(stacks).find(isBlocked) ??
    (anyGoroutine ? stacks.goroutines.find(isBlocked) : null) ??
    null
  );
}
