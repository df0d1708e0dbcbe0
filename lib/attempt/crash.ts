/** A crash that the language's runtime reports: a panic, or an exception that nothing caught. */
import { withoutFrameworkSites } from '../frameworks/read/frames';
import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import { findGoPanic } from '../parse/go-panic';
import { parseGoroutines } from '../parse/go-stack';
import type { Goroutine } from '../observations/questions';
import type { CallSite } from '../parse/log/frames';
import {
  after,
  provesStart,
  isGrave,
  isProgress,
  isSurvivable,
  statementsOf,
  statementText,
} from './statements';

export interface Crash {
  line: KeptLine;
  kind: 'panic' | 'fatal error' | 'uncaught exception';
  message: string;
  /** Go's stack. Its indexes refer to the attempt's lines. */
  goroutine: Goroutine | null;
  /** Any other language's stack, innermost first. */
  sites: CallSite[];
}

const rustPanic = /^thread '.{0,200}' (?:\(\d{1,9}\) )?panicked at /;
const rustPlace = /(?:^|', )(\S{1,400}\.rs:\d{1,9})(?::\d{1,9})?:?(?:\n|$)/;
const runtimeReason = /^runtime(?:\/cgo)?: (?!goroutine stack|sp=)/;
const loggedPanic = phrase('panics');
const uncaught = /^Exception in thread "[^"]{0,200}" /;
const endsTheStart =
  /uncaught|unhandled|(?:application|startup|operator) (?:run )?failed|failed to start|exiting|fatal/i;
/** More than this after it, and the process has plainly lived on. */
const mostLinesAfter = 5;

function goCrash(lines: KeptLine[]): Crash | null {
  const panic = findGoPanic(lines.map((line) => line.text));
  const line = panic && lines[panic.index];
  if (!line || after(lines, line).some(provesStart)) return null;
  // The runtime gives its reason first, and then aborts with a word such as `newosproc`.
  const reasons = lines
    .slice(Math.max(0, panic.index - 3), panic.index)
    .map(({ text }) => text)
    .filter((text) => panic.kind === 'fatal error' && runtimeReason.test(text));
  const message = [panic.message, ...reasons].join('\n');
  return { line, kind: panic.kind, message, goroutine: panic.goroutine, sites: [] };
}

/** A framework may log a panic and then raise it again; one that was recovered has more lines after it. */
function observedPanic(lines: KeptLine[]): Crash | null {
  // Its stack may have lost its indents, or be cut in the middle of a line.
  const line = statementsOf(lines).findLast(
    ({ record }, index, all) =>
      record.encoding !== 'plain' || (index === all.length - 1 && loggedPanic.test(record.message)),
  );
  if (!line || !loggedPanic.test(line.record.message)) return null;
  const stack = lines.map(({ text, position }) => (position > line.position ? text : ''));
  const [goroutine] = parseGoroutines(stack);
  const message = line.record.message.replace(loggedPanic, '');
  return goroutine ? { line, kind: 'panic', message, goroutine, sites: [] } : null;
}

function rustCrash(line: KeptLine): Crash {
  const rest = statementText(line).replace(rustPanic, '');
  const [whole = '', path] = rustPlace.exec(rest) ?? [];
  const message = rest.replace(whole, '').replace(/^'/, '').trim();
  const sites = path ? [{ function: path, place: null, application: !/^\/rustc|\.cargo\//.test(path) }] : [];
  return { line, kind: 'panic', message, goroutine: null, sites };
}

function isThrown(line: KeptLine): boolean {
  const { record, block, reconcile } = line;
  if (reconcile) return false;
  if (rustPanic.test(record.message) || uncaught.test(record.message)) return true;
  if (!block?.stacks.some((stack) => stack.length > 0) || !isGrave(line)) return false;
  return record.level !== 'error' || endsTheStart.test(record.message);
}

function thrownCrash(lines: KeptLine[]): Crash | null {
  const statements = statementsOf(lines);
  let line = statements.findLast(isThrown);
  if (!line) return null;
  const later = after(statements, line).filter((other) => !isSurvivable(other));
  if (later.length > mostLinesAfter || later.some(isProgress)) return null;
  // One Rust thread's panic makes those that wait for it panic too.
  for (const earlier of statements.slice(0, statements.indexOf(line)).reverse()) {
    if (!rustPanic.test(earlier.record.message)) break;
    line = earlier;
  }
  if (rustPanic.test(line.record.message)) return rustCrash(line);
  const stacks = line.block?.stacks.map(withoutFrameworkSites) ?? [];
  const sites = stacks.findLast((stack) => stack.some((site) => site.application)) ?? stacks.at(-1) ?? [];
  return {
    line,
    kind: 'uncaught exception',
    message: statementText(line).replace(uncaught, ''),
    goroutine: null,
    sites,
  };
}

export function readCrash(lines: KeptLine[]): Crash | null {
  return goCrash(lines) ?? observedPanic(lines) ?? thrownCrash(lines);
}
