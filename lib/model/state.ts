import type {
  EventFact,
  LeaseFact,
  NodeFact,
  PodFact,
  TerminatedState,
  WorkloadFact,
} from '../observations/facts';
import type { ControllerKey } from '../observations/key';
import type { BlindSpot, NextStep, SignalRoute, SignalName } from '../observations/observation';
import type { AnswerOf } from '../observations/questions';
import type { RevisionFact, WebhookFact } from '../observations/rollout';
import type { Goroutine } from '../observations/questions';
import type { Span } from '../view/detail';
import { KeptLog } from './kept-log';
import { emptyMetricsHistory, type MetricsHistory } from './metrics-history';
import type { StatusOnly } from './pod-status';
import { emptyReadyzHistory, type ReadyzHistory } from './readyz-history';
import type { NextStart } from '../observations/next-start';

export type SignalState = { available: true; route: SignalRoute | null } | LostSignal;

export interface LostSignal {
  available: false;
  why: string;
  remedy: NextStep | null;
}

/** What was observed of one run of one container. */
export interface Run {
  id: string;
  container: string;
  restart: number;
  startedAt: number | null;
  end: TerminatedState | null;
  /** When whyz learned that it had ended. */
  endSeenAt: number | null;
  readyAt: number | null;
  backOffMs: number | null;
  log: KeptLog;
  /** When the log was last read to its end. */
  logReadAt: number | null;
  /** Lines were skipped unread, so a milestone may have been missed. */
  logHasGap: boolean;
  readyz: ReadyzHistory;
  metrics: MetricsHistory;
  signals: Partial<Record<SignalName, SignalState>>;
  /** When whyz first asked its endpoints anything. */
  polledSince: number | null;
  /** No status is as new as its log, so only the log can tell whether it has ended. */
  withoutStatus: boolean;
  stacks: { at: number; goroutines: Goroutine[] } | null;
  /** Grows with every reading. */
  version: number;
}

/** An event, with each time at which it is known to have happened. */
export interface SeenEvent extends EventFact {
  times: number[];
}

/** The status is kept beside its fact, since thousands of pods are counted again whenever one changes. */
export interface PodReport {
  fact: PodFact;
  status: StatusOnly;
}

export interface PodState extends PodReport {
  goneAt: number | null;
  /** It was being deleted when whyz first saw it, so its not being Ready says nothing. */
  seenOnlyLeaving: boolean;
  /** It is of an earlier workload of this name. Its runs are listed, and say nothing of the present one. */
  ofEarlierLife: boolean;
  runs: Map<string, Run>;
}

/** The pod still counts towards its workload. */
export function isLive({ goneAt, status }: PodState): boolean {
  return goneAt === null && status.state !== 'over';
}

/** The latest answer to each question. */
export interface Answers {
  objectCounts: Map<string, AnswerOf<'object-count'>>;
  /** Each kind's counts as they changed, oldest first. */
  countHistory: Map<string, { at: number; count: number }[]>;
  permissions: Map<string, AnswerOf<'permission'>>;
  waitingPods: Map<string, AnswerOf<'waiting-pods'>>;
  version: number;
}

export interface LeaderChange {
  from: string;
  to: string;
  lastRenewedAt: number;
  acquiredAt: number;
}

export interface NodeState {
  fact: NodeFact;
  /** What the kubelet said when it last reported its network plugin as not ready. */
  networkNotReady: string | null;
}

export interface Departure {
  at: number;
  /** The workload may still exist. */
  unwatched: boolean;
  /** What was known around it then, so that later outages and nodes change nothing. */
  cluster: ClusterState;
}

export interface ControllerState {
  key: ControllerKey;
  workload: WorkloadFact;
  gone: Departure | null;
  pods: Map<string, PodState>;
  /** The uids of the pods of which more than the status is kept, oldest first. */
  examined: Set<string>;
  /** The uids of the pods that are gone, or have runs which their status no longer names. */
  withPast: Set<string>;
  /** By the uid of the pod that they are about; the workload's own are under `workloadEvents`. */
  events: Map<string, Map<string, SeenEvent>>;
  leases: Map<string, LeaseFact>;
  lastHeld: Map<string, LeaseFact>;
  leaderChanges: LeaderChange[];
  /** Newest first. */
  revisions: RevisionFact[];
  webhooks: WebhookFact[];
  answers: Answers;
  nextStart: NextStart | null;
  /** Grows with every observation, so that views know when to look again. */
  version: number;
}

export const workloadEvents = '';

export interface ClusterState {
  /** It is of one moment: nothing more will arrive, and no time will pass. */
  isSnapshot: boolean;
  name: string | null;
  observedSince: number | null;
  outage: { since: number; reason: string } | null;
  pastOutages: Span[];
  surveyed: boolean;
  workloadsSeen: number;
  blindSpots: Map<string, BlindSpot>;
  nodes: Map<string, NodeState>;
  /** Some node's clock has been seen to be off. Until then, no pod's node needs looking up for that. */
  hasSeenSkew: boolean;
  controllers: Map<ControllerKey, ControllerState>;
  /** Those that are no longer in `controllers`, in the order in which they went. */
  gone: Map<ControllerKey, ControllerState>;
}

export function emptyCluster(): ClusterState {
  return {
    isSnapshot: false,
    name: null,
    observedSince: null,
    outage: null,
    pastOutages: [],
    surveyed: false,
    workloadsSeen: 0,
    blindSpots: new Map(),
    nodes: new Map(),
    hasSeenSkew: false,
    controllers: new Map(),
    gone: new Map(),
  };
}

export function emptyAnswers(): Answers {
  return {
    objectCounts: new Map(),
    countHistory: new Map(),
    permissions: new Map(),
    waitingPods: new Map(),
    version: 0,
  };
}

export function emptyController(key: ControllerKey, workload: WorkloadFact): ControllerState {
  return {
    key,
    workload,
    gone: null,
    pods: new Map(),
    examined: new Set(),
    withPast: new Set(),
    events: new Map(),
    leases: new Map(),
    lastHeld: new Map(),
    leaderChanges: [],
    revisions: [],
    webhooks: [],
    answers: emptyAnswers(),
    nextStart: null,
    version: 0,
  };
}

export function emptyRun(id: string, container: string, restart: number): Run {
  return {
    id,
    container,
    restart,
    startedAt: null,
    end: null,
    endSeenAt: null,
    readyAt: null,
    backOffMs: null,
    log: new KeptLog(),
    logReadAt: null,
    logHasGap: false,
    readyz: emptyReadyzHistory(),
    metrics: emptyMetricsHistory(),
    signals: {},
    polledSince: null,
    withoutStatus: false,
    stacks: null,
    version: 0,
  };
}
