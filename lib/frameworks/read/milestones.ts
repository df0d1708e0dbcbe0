import type { LogRecord } from '../../parse/log/record';
import type { Milestone, Origin, Reconcile, Wording } from './framework';
import { frameworks, phrase } from './registry';
import { means } from './wording';

const MAX_TEXT_LENGTH = 4000;

/** Any program's HTTP server and signal handler say these. */
const COMMON = [
  ...means<Milestone>({ kind: 'shutdown' }, /^(?:SIGTERM: Shutting down|Received SIGTERM)\b/i),
  ...means<Milestone>(
    { kind: 'probe-echo' },
    /^http: TLS handshake error from \S{1,100} EOF$/,
    /\bkube-probe\/\d|"whyz"$/,
  ),
];
const MILESTONES = [...COMMON, ...frameworks.flatMap(({ milestones }) => milestones ?? [])];
const RECONCILES = frameworks.flatMap(({ reconciles }) => reconciles ?? []);
const helpers = phrase('helpers');

/** All wordings in one pass. Those that must open the text are tried only there. */
function anyOf(wordings: Wording<unknown>[]): RegExp {
  const sources = wordings.map(({ pattern }) => pattern.source);
  const opening = sources.filter((source) => source.startsWith('^')).join('|');
  return new RegExp(
    [`^(?:${opening})`, ...sources.filter((source) => !source.startsWith('^'))].join('|'),
    'i',
  );
}

const [ANY_MILESTONE, ANY_RECONCILE] = [anyOf(MILESTONES), anyOf(RECONCILES)];

/** False if no framework words anything like this message, whatever the line's fields. */
export function isWorded(message: string): boolean {
  const text = message.slice(0, MAX_TEXT_LENGTH).trim();
  return ANY_MILESTONE.test(text) || ANY_RECONCILE.test(text);
}

function readerOf<Meaning>(
  wordings: Wording<Meaning>[],
  any: RegExp,
): (record: LogRecord, rawLine?: string) => Meaning | null {
  return (record, rawLine = '') => {
    const said = record.error === null ? record.message : `${record.message}: ${record.error}`;
    const text = said.slice(0, MAX_TEXT_LENGTH).trim();
    for (const { pattern, read } of any.test(text) ? wordings : []) {
      const match = pattern.exec(text);
      if (match) return read(record, match, rawLine);
    }
    return null;
  };
}

const readAnyMilestone = readerOf(MILESTONES, ANY_MILESTONE);

/** What the line says about a controller's start, in any version of any framework. */
export function readMilestone(record: LogRecord, rawLine?: string): Milestone | null {
  const milestone = readAnyMilestone(record, rawLine);
  const isOfHelper = milestone && 'loop' in milestone && helpers.test(milestone.loop ?? '');
  return isOfHelper ? { kind: 'helper', starts: false } : milestone;
}

export const readReconcile: (record: LogRecord) => Reconcile | null = readerOf(RECONCILES, ANY_RECONCILE);

export function readOrigin(record: LogRecord): Origin {
  const origin: Origin = { loop: null, object: null };
  for (const framework of frameworks) {
    const found = framework.origin?.(record);
    origin.loop ??= found?.loop?.slice(0, 200) ?? null;
    origin.object ??= found?.object?.slice(0, 320) ?? null;
  }
  return origin;
}
