/** What happens to a single watched kind. */
import { truncate } from '../../../text/format';
import { shortKind } from '../kind-name';
import type { LogRecord, Milestone } from '../record';
import { loopOf, TYPE, wasCancelled, type Wording } from './wording';

const MAX_ERROR_LENGTH = 1000;
const ANY_TYPE = new RegExp(`(?:^| )${TYPE}`);
const LIST_PREFIX = new RegExp(`^failed to list ${TYPE}: `);
const UNKNOWN_KIND = /no matches for kind "(\w{1,100})"|no kind is registered for the type (\S{1,200})/;

/** client-go puts the type in the message through 0.32, and in a field after that. */
function sourceOf(record: LogRecord, match: RegExpExecArray): string | null {
  const type = match[1] ?? record.fields.type;
  return type ? shortKind(type) : null;
}

function eventSourceStarted(record: LogRecord): Milestone | null {
  const { source, controllerKind } = record.fields;
  if (!source) return null;
  // Old versions print an empty group-version-kind, or a struct, for every typed source.
  const isNameless = /Kind=$|^\{/.test(source) && !/"kind": ?"\w/i.test(source);
  const name = isNameless
    ? (controllerKind ?? record.fields['reconciler kind'] ?? 'unknown')
    : shortKind(source);
  return { kind: 'source-started', loop: loopOf(record), source: name };
}

function reflectorStarted(record: LogRecord, match: RegExpExecArray): Milestone | null {
  const source = sourceOf(record, match);
  return source ? { kind: 'source-started', loop: null, source } : null;
}

function listed(source: string | null): Milestone | null {
  return source ? { kind: 'source-listed', source } : null;
}

function failing(source: string | null, error: string): Milestone | null {
  if (!source || wasCancelled(error)) return null;
  return { kind: 'source-failing', source, error: truncate(error, MAX_ERROR_LENGTH) };
}

function watchFailed(record: LogRecord, match: RegExpExecArray): Milestone | null {
  const error = match.input.slice(match.index + match[0].length);
  const list = LIST_PREFIX.exec(error);
  const source = sourceOf(record, match) ?? (list?.[1] ? shortKind(list[1]) : null);
  return failing(source, error.slice(list?.[0].length ?? 0) || record.message);
}

/** An informer that merely timed out names no unknown kind, and may be innocent. */
function kindUnknown(record: LogRecord, match: RegExpExecArray): Milestone | null {
  const named = UNKNOWN_KIND.exec(match.input);
  const kind = named?.[1] ?? named?.[2] ?? record.fields.kind;
  return failing(kind ? shortKind(kind) : null, record.error ?? record.message);
}

export const SOURCE_WORDINGS: Wording[] = [
  { pattern: /^Starting EventSource$/i, read: eventSourceStarted },
  {
    pattern: new RegExp(`^(?:Starting reflector|Listing and watching)(?: ${TYPE}|$)`),
    read: reflectorStarted,
  },
  {
    pattern: new RegExp(`^Caches populated(?: for ${TYPE}|$)`),
    read: (record, match) => listed(sourceOf(record, match)),
  },
  {
    pattern: /^Done waiting$/,
    read: ({ fields }) => {
      const type = ANY_TYPE.exec(fields.instance ?? '')?.[1];
      return listed(type ? shortKind(type) : null);
    },
  },
  { pattern: /^(?:Failed to watch|watch-list failed - backing off)(?:: |$)/, read: watchFailed },
  // Only after a reflector's origin: a reconciler's own failed list is not a source's.
  {
    pattern: new RegExp(
      String.raw`(?:^|:\d{1,9}: |^Unhandled Error: (?:\S{1,300}: )?)[Ff]ailed to (?:watch|list) ${TYPE}: `,
    ),
    read: watchFailed,
  },
  {
    pattern:
      /^(?:if kind is a CRD, it should be installed|kind must be registered to the Scheme|failed to get informer from cache)/i,
    read: kindUnknown,
  },
];
