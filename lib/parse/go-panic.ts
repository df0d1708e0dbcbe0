import { truncate } from '../text/format';
import { isGoroutineHeader, parseGoroutines } from './go-stack';
import type { Goroutine } from '../observations/questions';
import { parseLogLine } from './log/line';

export interface GoPanic {
  index: number;
  kind: 'panic' | 'fatal error';
  /** May span lines. When one panic led to another, the first comes first. */
  message: string;
  /** The one that was running; null when the log holds no stack. */
  goroutine: Goroutine | null;
}

const OPENING = /^(?:(?:panic|fatal error): |(?=SIG(?:SEGV|ABRT|BUS|ILL|FPE|TRAP): ))/;
const SIGNAL = /^\[signal (SIG[^\]]{1,200})\]/;
const PANIC_FRAME = /^(?:panic|runtime\.(?:gopanic|sigpanic|throw|fatalpanic))$/;
const RECOVERED = / \[recovered(?:, repanicked)?\]$/;
const END_OF_MESSAGE = /^(?:\[signal |runtime stack:|PC=0x)/;
/** The runtime may print its own stack before the first goroutine's. */
const MAX_LINES_BEFORE_STACK = 100;
const MAX_STACK_LINES = 400;
const MAX_MESSAGE_LENGTH = 2000;

/** A panic that the runtime reports as recovered always has a second one, or a stack, beneath it. */
function opensCrash(lines: string[], index: number): boolean {
  const line = lines[index] ?? '';
  if (!OPENING.test(line)) return false;
  if (!line.trimEnd().endsWith(' [recovered]')) return true;
  return lines
    .slice(index + 1, index + 4)
    .some((next) => /^\s*panic: /.test(next) || isGoroutineHeader(next));
}

function readMessage(lines: string[], hasStack: boolean): string {
  const parts = new Set<string>();
  for (const [position, line] of lines.entries()) {
    const continues = position === 0 || hasStack || /^\s+\S/.test(line);
    if (!continues || END_OF_MESSAGE.test(line)) break;
    // Other goroutines go on logging while the runtime prints.
    if (parseLogLine(line, null).encoding !== 'plain') continue;
    parts.add(line.trimStart().replace(OPENING, '').trim().replace(RECOVERED, ''));
  }
  parts.delete('');
  return truncate([...parts].join('\n'), MAX_MESSAGE_LENGTH);
}

function readGoroutine(lines: string[], header: number): Goroutine | null {
  const [goroutine] = parseGoroutines(lines.slice(header, header + MAX_STACK_LINES));
  if (!goroutine) return null;
  for (const part of [goroutine, ...goroutine.frames, goroutine.createdBy]) {
    if (part) part.index += header;
  }
  return goroutine;
}

/** A crash whose first lines were cut off. A stack that a logger or a recovery printed is none. */
function findBeheadedPanic(lines: string[]): GoPanic | null {
  const header = lines.findIndex(isGoroutineHeader);
  const above = lines.slice(0, Math.max(header, 0));
  if (header < 0 || lines.some((line) => parseLogLine(line, null).encoding !== 'plain')) return null;
  const goroutine = readGoroutine(lines, header);
  const names = goroutine?.frames.map((frame) => frame.function) ?? [];
  const signal = above.map((line) => SIGNAL.exec(line)?.[1]).find(Boolean);
  const isAlone =
    above.every((line) => line.trim() === '') &&
    goroutine?.state === 'running' &&
    lines.filter(isGoroutineHeader).length === 1;
  const wasPrinted = names.some((name) => /runtime\/(?:debug|pprof)|[kg]log|logPanic/.test(name));
  if (wasPrinted || !(signal || isAlone || names.some((name) => PANIC_FRAME.test(name)))) return null;
  const rest = above
    .filter((line) => line.trim() !== '')
    .slice(-3)
    .join('\n');
  return {
    index: header,
    kind: 'panic',
    message: truncate(rest, MAX_MESSAGE_LENGTH) || 'its message was cut off',
    goroutine,
  };
}

/** The unrecovered panic that ended the process: the last, if the lines hold several runs. */
export function findGoPanic(lines: string[]): GoPanic | null {
  let index = lines.findLastIndex((_, position) => opensCrash(lines, position));
  if (index < 0) return findBeheadedPanic(lines);
  // Goroutines that fail at once each print a line, and copied text may have lost its indents.
  while (OPENING.test(lines[index - 1] ?? '')) index -= 1;

  const following = lines.slice(index, index + MAX_LINES_BEFORE_STACK);
  const header = following.findIndex(isGoroutineHeader);
  const hasStack = header >= 0;
  return {
    index,
    kind: lines[index]?.startsWith('panic') ? 'panic' : 'fatal error',
    message: readMessage(hasStack ? following.slice(0, header) : following, hasStack),
    goroutine: hasStack ? readGoroutine(lines, index + header) : null,
  };
}
