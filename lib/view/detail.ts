import type { EventFact, LeaseFact } from '../observations/facts';
import type { NextStep, Route, SignalName } from '../observations/observation';
import type { LogLevel } from '../parse/log/record';
import type { Based } from './basis';
import type { ControllerEntry, Deadline, Phase, QueueSummary } from './entry';
import type { CauseId, Finding } from './finding';

export interface Span {
  from: number;
  to: number;
}

/** `waiting` has no process yet; `stopped` ended through no fault of its own. */
export type AttemptState = 'waiting' | 'starting' | 'standby' | 'working' | 'stuck' | 'crashed' | 'stopped';

/** One run of one container, or its wait for a first run. */
export interface AttemptSummary {
  id: string;
  pod: string;
  container: string;
  revision: string | null;
  /** The restart count during this run. */
  restart: number;
  state: AttemptState;
  startedAt: number | null;
  endedAt: number | null;
  exit: { code: number; reason: string | null } | null;
  /** The kubelet's delay after this run, where whyz saw it. */
  backOffMs: number | null;
  cause: Finding<CauseId> | null;
}

export interface SourceLane {
  loop: string | null;
  source: string;
  state: 'pending' | 'failing' | 'listed' | 'synced';
  startedAt: number;
  failingSince: number | null;
  listedAt: number | null;
  syncedAt: number | null;
  error: string | null;
}

export interface SyncDetail {
  lanes: SourceLane[];
  /** A step at each change. */
  steps: { at: number; started: number; synced: number }[];
}

export interface QueueDetail extends QueueSummary {
  /** A null depth is a reading that failed or had no such series. */
  samples: { at: number; depth: number | null }[];
}

export interface CheckStrip {
  name: string;
  /** Time outside every span was not observed. */
  spans: (Span & { state: 'passing' | 'failing' | 'no-answer'; reason: string | null })[];
}

export interface SignalStatus {
  signal: SignalName;
  available: boolean;
  route: Route | null;
  why: string | null;
  remedy: NextStep | null;
}

export interface AttemptDetail extends AttemptSummary {
  image: string;
  node: string | null;
  /** The time axis that this attempt's charts share. A null end follows the present. */
  window: { from: number; to: number | null };
  /** Parts of the window in which whyz took no readings. */
  unobserved: Span[];
  phases: Phase[];
  readyAt: number | null;
  deadlines: Deadline[];
  sync: Based<SyncDetail>;
  queues: Based<QueueDetail[]>;
  checks: Based<CheckStrip[]>;
  signals: SignalStatus[];
  /** The pod's and the workload's events, oldest first. */
  events: EventFact[];
}

export interface PodSummary {
  name: string;
  node: string | null;
  revision: string | null;
  ready: boolean;
  restarts: number;
  role: 'leader' | 'standby' | null;
  /** Deleted; its attempts are kept. */
  gone: boolean;
}

export interface ControllerDetail extends ControllerEntry {
  pickedBecause: string[];
  settingErrors: string[];
  /** Lasting weaknesses. They colour nothing. */
  advice: NextStep[];
  pods: PodSummary[];
  leases: LeaseFact[];
  /** Oldest first. */
  attempts: AttemptSummary[];
  /** The attempt asked for, or else the one that matters most. Null when there is no pod. */
  focus: AttemptDetail | null;
}

/** A kept line of an attempt's log. A jump in `number` means that lines were not kept. */
export interface LogEntry {
  number: number;
  at: number | null;
  level: LogLevel | null;
  /** The line as it was written. */
  text: string;
  /** The message, error and fields without the encoding's framing. */
  readable: string;
  milestone: boolean;
  /** Part of the stack that a logger appends to each error. */
  trace?: boolean;
}
