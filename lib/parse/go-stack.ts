/** Goroutine stacks, as a crash, SIGQUIT or `/debug/pprof/goroutine` prints them. */

import type { Frame, Goroutine } from '../observations/questions';

const DUMP_HEADER = /^goroutine (\d{1,15}) [^[]{0,100}\[(.{1,1000})\]:$/;
const PROFILE_HEADER = /^(\d{1,15}) @(?: 0x[\da-f]|$)/;
const PROFILE_FRAME = /^#\s+0x[\da-f]+\s+(\S.{0,999}?)\+0x[\da-f]+(?:\s+|$)/;
const CALL = /^([\w.~%/-]{1,500}\.\S{1,500}|panic)\([^()]{0,2000}\)$/;
const CREATED_BY = /^created by (\S{1,1000})(?: in goroutine \d+)?$/;
const LOCATION = /^(\S{1,1000}):(\d{1,9})(?:$| \+0x| fp=| pc=)/;

/** Other writers share the stream, so a few foreign lines do not end a stack. */
const MAX_FOREIGN_LINES = 3;

const STANDARD_LIBRARY = new Set(
  `archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag
   fmt go hash html image index internal io iter log maps math mime net os panic path plugin reflect regexp
   runtime slices sort strconv strings sync syscall testing text time unicode unique weak`.split(/\s+/),
);
const LIBRARIES = [
  /^(?:go\.uber\.org\/zap|github\.com\/(?:go-logr|go-kit|sirupsen\/logrus|golang\/glog|rs\/zerolog))[/.]/i,
  /^(?:golang\.org\/x|github\.com\/spf13\/(?:cobra|pflag))[/.]/,
];

function readHeader(text: string, index: number): Goroutine | null {
  const dump = DUMP_HEADER.exec(text);
  const profile = dump ? null : PROFILE_HEADER.exec(text);
  if (!dump && !profile) return null;
  const status = dump?.[2];
  const minutes = /, (\d{1,9}) minutes/.exec(status ?? '')?.[1];
  return {
    index,
    id: dump ? Number(dump[1]) : null,
    count: profile ? Number(profile[1]) : 1,
    state: status?.split(/, | labels:/, 1)[0] ?? null,
    waitMinutes: minutes ? Number(minutes) : null,
    frames: [],
    createdBy: null,
  };
}

function readLocation(text: string): Pick<Frame, 'file' | 'line'> {
  const match = LOCATION.exec(text);
  return { file: match?.[1] ?? null, line: match ? Number(match[2]) : null };
}

/** Adds a line to a goroutine's stack, and says whether it belonged there. */
function extendStack(goroutine: Goroutine, text: string, index: number): boolean {
  if (goroutine.id === null) {
    const frame = PROFILE_FRAME.exec(text);
    if (frame?.[1])
      goroutine.frames.push({ function: frame[1], ...readLocation(text.slice(frame[0].length)), index });
    return text.startsWith('#');
  }
  const creator = CREATED_BY.exec(text)?.[1];
  const call = CALL.exec(text)?.[1];
  const last = goroutine.createdBy ?? goroutine.frames.at(-1);
  if (creator) goroutine.createdBy ??= { function: creator, file: null, line: null, index };
  else if (call && !goroutine.createdBy)
    goroutine.frames.push({ function: call, file: null, line: null, index });
  else if (last?.file === null && LOCATION.test(text)) Object.assign(last, readLocation(text));
  else return false;
  return true;
}

export function isGoroutineHeader(line: string): boolean {
  return DUMP_HEADER.test(line.trim());
}

export function parseGoroutines(lines: string[]): Goroutine[] {
  const goroutines: Goroutine[] = [];
  let current: Goroutine | null = null;
  let foreignLines = 0;
  for (const [index, line] of lines.entries()) {
    const text = line.trim();
    const header = readHeader(text, index);
    if (header) {
      goroutines.push(header);
      current = header;
      foreignLines = 0;
    } else if (current) {
      foreignLines = extendStack(current, text, index) ? 0 : foreignLines + 1;
      if (text === '' || foreignLines > MAX_FOREIGN_LINES) current = null;
    }
  }
  return goroutines;
}

export function unvendored(name: string): string {
  return name.split(/(?:^|\/)vendor\//).at(-1) ?? '';
}

/** Whether the function is Go's own, or a logging or command-line library's. */
export function isLibraryFunction(name: string): boolean {
  const rootEnd = name.search(/[/(]|$/);
  // A dot before the first slash belongs to a domain, as in `go.example.com/app`.
  const root = name[rootEnd] === '/' ? name.slice(0, rootEnd) : (name.split('.', 1)[0] ?? '');
  return STANDARD_LIBRARY.has(root) || LIBRARIES.some((library) => library.test(name));
}

/** `example.com/app/queue.(*Feeder[...]).Add` becomes `queue.(*Feeder).Add`. */
export function shortFunction(name: string): string {
  const open = name.indexOf('[');
  const close = name.lastIndexOf(']');
  const plain = open >= 0 && close > open ? name.slice(0, open) + name.slice(close + 1) : name;
  return plain.slice(plain.lastIndexOf('/') + 1).replaceAll('%2e', '.');
}
