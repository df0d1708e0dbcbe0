/** What a single statement of a log amounts to: progress, noise, or a failure. */
import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import { abridge } from '../text/format';

const longestText = 4000;

const stopNoise =
  /after stop sequence|context cancell?ed|http: Server closed|use of closed network connection|CancelledError/i;
const wrapperNoise =
  /^(?:npm (?:ERR!|error|WARN|warn|info|notice)|Command failed with exit code|Visit https:\/\/yarnpkg|\s?ELIFECYCLE|exit status \d{1,3}$|make(?:\[\d\])?: \*\*\*)/;
/** Libraries retry these, or carry on without: they never end a process. */
const survivable = new RegExp(
  [
    phrase('survivable'),
    /\bis deprecated|DeprecationWarning|too old resource version|the object has been modified|^SLF4J|illegal reflective access/,
    /TLS handshake error(?: from (?!.{0,200}(?:no certificates? (?:configured|available)|no such file))|.{0,200}(?:EOF|reset by peer))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const falseSignal = phrase('falseSignal');
const carriesOn =
  /\b(?:continuing|carrying on|proceeding|ignoring|ignored|skipping|falling back|fall(?:s|ing)? ?back to|disabling|(?:is|are|be|stays?) (?:disabled|off|skipped)|optional|anyway|non-?fatal|harmless|default(?:s|ing|ed)? to|us(?:e|es|ing) (?:the |a )?defaults?|(?:running|starting|going on) without|assuming)\b/i;
const stopping =
  /\b(?:shut(?:ting)? ?down|stopp(?:ing|ed)|exit(?:ing|ed)|terminat(?:ing|ed)|quitting|aborting|closing|leaving|flush(?:ing|ed)|bye|goodbye|SIGTERM)\b/i;
const signalled =
  /\bSIG(?:TERM|INT)\b|(?:received|got|caught) (?:an? )?(?:\w{1,20} )?signal|signal received/i;
const advancing =
  /^(?:starting|running|watching|reconciling|processing)\b|\b(?:started|serving|listening|ready|synced|successful(?:ly)?|succeeded|connected|established|reconciled|recovered|launched|is (?:up|running|reachable|available|healthy)|(?:connection|ping|check)(?: to \S{1,80})?:? (?:ok|passed)|migrations? (?:applied|completed?|done)|became leader|new leader|(?:lock|lease) is held by|(?:startup|sync|initiali[sz]ation) (?:completed?|finished|done))\b/i;
const notYet = /\b(?:not|no|never|waiting|until|retry(?:ing)?|again|attempt|false|fail(?:ed|ing)?)\b/i;

/** The whole statement that a line opens. */
export function statementText({ record, block }: KeptLine): string {
  const { message, error } = record;
  const head = [message, error].filter(Boolean).join(': ');
  const details = block?.details ?? [];
  const parts = block?.quotesHead === false && details.length > 0 ? details : [head, ...details];
  // An error that went through two loggers keeps a layer of escapes.
  return abridge(parts.join('\n').trim(), longestText).replace(/\\{1,8}"/g, '"');
}

/** The first lines of its statements, without what probes and package managers add. */
export function statementsOf(lines: KeptLine[]): KeptLine[] {
  return lines.filter(
    ({ block, milestone, record }) =>
      block !== null && milestone?.kind !== 'probe-echo' && !wrapperNoise.test(record.message),
  );
}

/** A problem that is more than an echo of being stopped. */
export function reportsProblem(line: KeptLine): boolean {
  if (line.block?.kind !== 'problem') return false;
  return !stopNoise.test(`${line.record.message} ${line.record.error ?? ''}`);
}

export function isSurvivable({ record }: KeptLine): boolean {
  return record.level !== 'fatal' && survivable.test(`${record.message}: ${record.error ?? ''}`);
}

/** The program says that it can do without. */
export function isTolerated({ record }: KeptLine): boolean {
  return record.level !== 'fatal' && carriesOn.test(record.message);
}

/** Logged as an error, or with no level to say otherwise. */
export function isGrave(line: KeptLine): boolean {
  const { level } = line.record;
  return (
    reportsProblem(line) && (level === null || level === 'error' || level === 'fatal') && !isSurvivable(line)
  );
}

export function isStopping(line: KeptLine): boolean {
  return line.milestone?.kind === 'shutdown' || (!reportsProblem(line) && stopping.test(line.record.message));
}

export function isSignalled({ record, milestone }: KeptLine): boolean {
  return signalled.test(record.message) && !(milestone && falseSignal.test(record.message));
}

/** A milestone that a process which cannot start never reaches. */
export function provesStart({ milestone }: KeptLine): boolean {
  return ['workers-started', 'sync-finished', 'lease-acquired'].includes(milestone?.kind ?? '');
}

/** Any sign that the start went on. */
export function isProgress(line: KeptLine): boolean {
  if (provesStart(line)) return true;
  if (line.block?.kind !== 'routine' || isStopping(line)) return false;
  if (line.milestone)
    return /^(?:manager-starting|(?:server|source|election)-started)$/.test(line.milestone.kind);
  return advancing.test(line.record.message) && !notYet.test(line.record.message);
}

export function after(lines: KeptLine[], { position }: KeptLine): KeptLine[] {
  return lines.filter((line) => line.position > position);
}
