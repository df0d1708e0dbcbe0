/** How a log ends, for a run of which nothing else is known. */
import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import { readCrash } from './crash';
import { readLeaseLoss } from './lease-loss';
import {
  after,
  provesStart,
  reportsProblem,
  isGrave,
  isProgress,
  isSignalled,
  isStopping,
  isTolerated,
  statementsOf,
  statementText,
} from './statements';

const leaving =
  /\b(?:exit(?:ing|ed)|will exit|giving up|aborting|quitting|terminating|shutting down|stopping|fatal|gave up|not (?:starting|launching)|refusing to (?:start|run)|will be stopped)\b/i;
/** The scaffolds exit right after these. */
const scaffoldExit = new RegExp(
  `${phrase('exits').source}|^(?:problem running|(?:unable|failed) to (?:start|run|create)) (?:the )?(?:application|operator)\\b|^Application run failed`,
  'i',
);
/** How a command-line program signs off. */
const partingError = /^(?:\S{1,60}: )?(?:error|fatal|failed|unable|cannot|could not)\b/i;
export const retrying = /\bretry|\bretrying|\bagain\b|\brequeu|back(?:ing)?[ -]?off/i;

const syncWords =
  /\b(?:caches?|informers?)\b.{0,120}\bsync|\bsync\w{0,9}\b.{0,120}(?:\b(?:caches?|informers?)\b|\*\w{1,40}\.[A-Z])|WaitForCacheSync|\b(?:caches?|informers?)\b.{0,40}\b(?:fill|populat|warm|prim)(?:ed|ing)?\b|\binformers? start(?:up)?\b|\binitial (?:list|sync)/i;
const timeoutWords =
  /timed? ?out|deadline exceeded|(?:did ?n[o']t|never|not) (?:finish|complete|sync)|\bnot \w{1,20} (?:within|after|in) \d|(?:failed|unable) to (?:wait|sync)|failed waiting|error (?:in |while )?(?:syncing|waiting for) (?:the )?(?:cache|informer)|gave up/i;

/** A wait for caches that the program gave up on, in words of its own. */
export function ownSyncTimeout(lines: KeptLine[]): KeptLine | null {
  const closing = statementsOf(lines).filter(isGrave).slice(-3);
  const line = closing.findLast((other) => {
    const text = statementText(other);
    return syncWords.test(text) && timeoutWords.test(text) && !retrying.test(text);
  });
  return line && !after(lines, line).some(isProgress) ? line : null;
}

/** The help text of a program that printed nothing else of note. */
export function usageOnly(lines: KeptLine[]): KeptLine | null {
  const statements = statementsOf(lines);
  const usage = statements.find(({ block }) => block?.kind === 'usage');
  if (!usage) return null;
  const isLogged = (line: KeptLine): boolean => line.record.encoding !== 'plain';
  // The prose of a help text may well mention errors, but it does not open with one.
  const isError = (line: KeptLine): boolean =>
    isGrave(line) &&
    (isLogged(line) ||
      partingError.test(line.record.message) ||
      /flag|argument|option/i.test(line.record.message));
  return statements.some(isError) || after(statements, usage).some(isLogged) ? null : usage;
}

/** A Go program whose `main` logs an error has nobody left to return it to. */
function isFromMain(error: KeptLine, lines: KeptLine[]): boolean {
  const rest = after(lines, error);
  const next = rest.findIndex(({ block }) => block !== null);
  const stack = [error, ...(next < 0 ? rest : rest.slice(0, next))];
  return stack.some(({ text }) => /(?:^|\\n|"|\s)main\.main(?:$|\\n|\s)/.test(text));
}

function endsOnError(lines: KeptLine[]): boolean {
  const statements = statementsOf(lines);
  const last = statements.findLast(isGrave);
  if (!last || last.reconcile || isTolerated(last)) return false;
  const later = after(statements, last);
  const { message, level } = last.record;
  if (later.some(isProgress) || retrying.test(message)) return false;
  if (later.some(({ block }) => block?.kind === 'usage')) return true;
  // Whatever fails once a process has been told to stop is not why it stopped.
  if (statements.some(isSignalled)) return false;
  if (later.length > 0 && later.every(isStopping) && last.repeats === 1) return !statements.some(provesStart);
  if (later.some((line) => !isStopping(line) && !reportsProblem(line))) return false;
  return (
    leaving.test(message) ||
    isFromMain(last, lines) ||
    (level === null && last.repeats === 1 && partingError.test(message))
  );
}

function isParting(line: KeptLine): boolean {
  const { level, message } = line.record;
  return isGrave(line) && (level === 'fatal' || (scaffoldExit.test(message) && !retrying.test(message)));
}

/** It crashed or gave up in so many words. */
export function announcesFailure(lines: KeptLine[]): boolean {
  if (readCrash(lines) ?? readLeaseLoss(lines) ?? ownSyncTimeout(lines) ?? usageOnly(lines)) return true;
  const statements = statementsOf(lines);
  const gaveUp = statements.findLast((line) => isParting(line) || line.milestone?.kind === 'sync-timed-out');
  if (!gaveUp || statements.some((line) => isSignalled(line) && line.position < gaveUp.position))
    return false;
  const later = after(statements, gaveUp);
  return !later.some(provesStart) || later.some(isStopping);
}

export function endedBadly(lines: KeptLine[]): boolean {
  return announcesFailure(lines) || endsOnError(lines);
}
