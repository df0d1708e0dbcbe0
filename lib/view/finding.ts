import type { NextStep } from '../observations/observation';

/** Every cause, with the short name that charts and filters show. */
export const causeLabels = {
  'rbac-denied': 'Permission missing',
  'crd-missing': 'Kind not served',
  'cache-sync-timeout': 'Cache sync timeout',
  'check-failing': 'Check failing',
  panic: 'Panic',
  'oom-killed': 'Out of memory',
  'probe-killed': 'Killed by probe',
  unknown: 'Cause unknown',
  'queue-full': 'Queue full',
  'startup-hang': 'Hung',
  'apiserver-unreachable': 'API server unreachable',
  'api-discovery-failed': 'API discovery failed',
  'leader-election-lost': 'Lease lost',
  'bad-config': 'Bad configuration',
  'tls-cert': 'Certificate problem',
  'port-in-use': 'Port in use',
  'exec-failed': 'Cannot execute',
  'permission-denied': 'Denied by the OS',
  'resource-exhausted': 'Resource exhausted',
  'dependency-unreachable': 'Dependency unreachable',
  'credentials-rejected': 'Credentials rejected',
  'node-unsupported': 'Node unsupported',
  'exited-cleanly': 'Exited cleanly',
  'image-pull': 'Image not pulled',
  'config-missing': 'Config missing',
  'mount-failed': 'Mount failed',
  unschedulable: 'Unschedulable',
  'network-not-ready': 'Pod network not ready',
  'pod-rejected': 'Pod rejected',
} as const;

export const warningLabels = {
  'queue-near-limit': 'Queue near its limit',
  'near-deadline': 'Near a deadline',
  'no-leader': 'No working leader',
  'ready-before-synced': 'Ready before synced',
  'idle-after-sync': 'Idle while work waited',
  'startup-race': 'Startup race',
  'lost-write': 'Write lost',
  'slower-than-before': 'Slower than before',
} as const;

export type CauseId = keyof typeof causeLabels;
export type WarningId = keyof typeof warningLabels;

export interface Evidence {
  source: 'log' | 'status' | 'event' | 'readyz' | 'metrics' | 'stack' | 'node' | 'lease' | 'cluster';
  text: string;
  /** For a log: the line's number in the attempt's log. */
  line?: number;
  /** For saved text: the file that `line` is in. */
  file?: string;
  at?: number;
}

/** The goroutine that panicked, or that is blocked. */
export interface StackView {
  /** "Panicked goroutine", "Blocked on a channel send". */
  title: string;
  /** Where and when whyz got it. */
  from: string;
  /** Innermost first. */
  frames: { function: string; place: string | null; application: boolean }[];
  createdBy: { function: string; place: string | null } | null;
}

export interface Finding<Id extends string = CauseId | WarningId> {
  id: Id;
  /** One sentence that names the subject, 240 characters at most. */
  summary: string;
  /** The thing at fault, 120 characters at most. */
  subject: string | null;
  confidence: 'certain' | 'likely';
  evidence: Evidence[];
  nextSteps: NextStep[];
  stack?: StackView;
  /** For a warning about something that is over: when it ended. */
  happenedAt?: number | null;
}

/** A finding with the place that its evidence comes from, and how widely it was seen. */
export interface PlacedFinding<Id extends string = CauseId | WarningId> extends Finding<Id> {
  pod: string | null;
  container: string | null;
  attempt: string | null;
  /** How many examined attempts, in how many pods, had this same finding. */
  attempts: number;
  pods: number;
}
