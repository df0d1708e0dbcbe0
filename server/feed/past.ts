import type { ControllerKey } from '../../lib/observations/key';
import type { ControllerDetail, LogEntry, Span } from '../../lib/view/detail';
import type { ControllerEntry } from '../../lib/view/entry';
import type { IncidentReport } from '../../lib/view/incident';
import type { Rights } from '../../lib/view/rights';
import type { SourceStatus } from '../../lib/view/source';
import type { RecordingHeader } from '../recording/format';

/** A null field matches anything. */
export interface Selector {
  namespace: string | null;
  kind: string | null;
  name: string;
}

export function selectorOf(key: ControllerKey): Selector {
  const [namespace = '', kind = '', ...name] = key.split('/');
  return { namespace, kind, name: name.join('/') };
}

export function matches(only: Selector | null, key: ControllerKey): boolean {
  const { namespace, kind, name } = selectorOf(key);
  return (
    !only ||
    (only.name === name && (only.kind ?? kind) === kind && (only.namespace ?? namespace) === namespace)
  );
}

export interface MomentQuery {
  at: number;
  /** False leaves `controllers` empty. */
  list: boolean;
  open: { key: ControllerKey; attempt: string | null } | null;
}

export interface PastMoment {
  now: number;
  source: SourceStatus;
  controllers: ControllerEntry[];
  /** Of the open controller, and its attempt in focus. */
  detail: ControllerDetail | null;
  log: LogEntry[];
}

export interface IncidentQuery extends Span {
  only: Selector | null;
}

export interface ExportQuery {
  only: Selector | null;
  /** Where the recording opens. Null is its end. */
  at: number | null;
}

export interface Export {
  header: RecordingHeader;
  controllers: number;
  runsLeftOut: number;
  /** JSON lines, read as they are taken. */
  text: AsyncIterable<string> | Iterable<string>;
}

type Answer<Value> = Value | Promise<Value>;

/** What can be asked of a history or a recording. Rights are applied before the rules, and default to all. */
export interface Past {
  /** Those of every controller in it, deleted or not. */
  namespaces(): string[];
  moment(query: MomentQuery, rights?: Rights): Answer<PastMoment>;
  incidents(query: IncidentQuery, rights?: Rights): Answer<IncidentReport>;
  export(query: ExportQuery, rights?: Rights): Answer<Export>;
}

/** A time that cannot be shown. The message is for whoever named it. */
export class NoSuchMoment extends Error {}

export function refuseFuture(at: number, now: number): void {
  if (at > now) throw new NoSuchMoment(`${new Date(at).toISOString()} is in the future.`);
}
