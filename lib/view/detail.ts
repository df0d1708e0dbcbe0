import type { EventFact, LeaseFact } from '../observations/facts';
import type { NextStep, SignalRoute, SignalName } from '../observations/observation';
import type { WaitingPod } from '../observations/questions';
import type { LogLevel } from '../parse/log/record';
import type { Based } from './basis';
import type { ControllerEntry, QueueSummary, SyncProgress } from './entry';
import type { Deadline, Phase } from './phases';
import type { CauseId, Finding, StackView, WarningId } from './finding';
import type { Baseline, PodGroup, RolloutView, TrendPoint } from './rollout';

export type { StackView };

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
  warnings: Finding<WarningId>[];
  /** Its work has begun to fail, and it is too soon to say whether a retry will succeed. */
  retrying: boolean;
  /** What lies behind its `degraded` warnings, without those that are ignored. */
  outages: OutageSummary[];
}

export interface OutageSummary {
  /** The warning's subject. */
  part: string;
  /** The same for the same trouble, in any run. */
  reason: string;
  /** It began only after the run had long been working. */
  isLate: boolean;
}

export interface InformerSync {
  loop: string | null;
  source: string;
  state: 'pending' | 'failing' | 'listed' | 'synced';
  startedAt: number;
  failingSince: number | null;
  listedAt: number | null;
  syncedAt: number | null;
  error: string | null;
}

export interface SyncDetail extends Pick<SyncProgress, 'forecast'> {
  /** The likeliest to be slow first. `objects` is the kind's count in the whole cluster, once whyz has asked. */
  lanes: (InformerSync & { objects: Based<number> | null; timedOut?: true })[];
  /** Items that handlers were still adding to its queues, per second, at the end of a sync that is not over. */
  arrivingPerSecond: number | null;
  /** Some informer synced at a time that nothing gives, so `steps` has only when whyz knew of it. */
  timesUnknown?: true;
  /** A step at each change. */
  steps: { at: number; started: number; synced: number }[];
}

export interface QueueDetail extends QueueSummary {
  /** The Prometheus that gave the samples from before whyz looked. */
  pastVia?: string;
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
  route: SignalRoute | null;
  why: string | null;
  remedy: NextStep | null;
}

/** A change of leader. Nobody reconciled from `lastRenewedAt` until `workersAt`. */
export interface Handover {
  /** Pod names where known, otherwise the lease's identities. */
  from: string;
  to: string;
  lastRenewedAt: number;
  acquiredAt: number;
  /** Null if the new leader has no workers yet, died first, or does not log them. */
  workersAt: number | null;
  outcome: 'working' | 'starting' | 'crashed' | 'unseen';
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
  /** Stretches that a finding is about: "Idle", "Silent", "Ready but not synced". A null end is still open. */
  gaps: { label: string; from: number; to: number | null }[];
  /** Moments that a finding is about: "Node Ready", "Stack taken", "Event dropped". */
  marks: { label: string; at: number }[];
  stack: StackView | null;
  /** Null for an attempt of the last good revision itself, or when no start of that was seen. */
  baseline: Baseline | null;
  /** The pods on its node that waited while it was idle; null when it was not. */
  waiters: Based<{ node: string; pods: WaitingPod[]; total: number }> | null;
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
  /** A follower holds no lease, and works all the same. */
  role: 'leader' | 'follower' | 'standby' | null;
  /** It is being deleted. */
  leaving: boolean;
  /** Whether its control loops have workers; null when whyz cannot see that. */
  synced: boolean | null;
  /** Deleted; its attempts are kept. */
  gone: boolean;
}

/** Stands for an attempt's id, and asks for whichever is `currentAttempt`. */
export const followCurrent = 'current';

export interface ControllerDetail extends ControllerEntry {
  /** When whyz saw that the workload was gone. All else is as it was then, and the verdict is `unknown`. */
  deletedAt?: number;
  /** Like `deletedAt`, for a workload that may still exist. */
  unwatchedSince?: number;
  /** The latest attempt of the container that matters most. `deadline` is its. */
  currentAttempt?: string;
  /** The attempt that `phases` and `sync` describe. */
  syncAttempt?: string;
  rollout: RolloutView | null;
  /** Oldest revision first. */
  trend: TrendPoint[];
  /** Worst first. */
  groups: PodGroup[];
  pickedBecause: string[];
  settingErrors: string[];
  /** Lasting weaknesses. They colour nothing. */
  advice: NextStep[];
  pods: PodSummary[];
  /** Nodes whose clocks are ahead by this much. The times shown are corrected for it. */
  skewedNodes?: { node: string; offsetMs: number }[];
  leases: LeaseFact[];
  /** Oldest first. */
  handovers: Handover[];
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
