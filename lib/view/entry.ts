import type { ControllerKey } from '../observations/key';
import type { Based, Known } from './basis';
import type { CauseId, PlacedFinding, WarningId } from './finding';
import type { BlockedWrites, RolloutSummary } from './rollout';
import type { Deadline, Phase } from './phases';
import type { NextStep } from '../observations/observation';

/** Worst first. */
export const verdicts = ['failing', 'starting', 'at-risk', 'unknown', 'healthy'] as const;
export type Verdict = (typeof verdicts)[number];

export interface SyncProgress {
  started: number;
  synced: number;
  /** The sources not yet synced, the likeliest to be slow first. `error` is set on evidence about that very source. */
  pending: { loop: string | null; source: string; error: string | null }[];
  /** Only while it syncs, and when an earlier start gives a basis, which `from` states. */
  forecast?: Known<{ kind: string; endsAt: number }>;
}

export interface QueueLimit {
  items: number;
  /** A derived limit is what the workers can clear in a minute; nothing enforces it. */
  kind: 'hard' | 'derived';
}

export interface QueueSummary {
  name: string;
  pod: string;
  depth: Based<number>;
  limit: Based<QueueLimit>;
  /** Null inside a known value: it is not draining. */
  drainSeconds: Based<number | null>;
  workers: Based<{ busy: number; total: number }>;
  /** Of the loop that it feeds, since the process started. */
  reconciles: Based<{ succeeded: number; failed: number }>;
  /** Items that were put back to wait, since the process started. While they wait, they are not in `depth`. */
  retries: Based<number>;
  /** Only for a reading that whyz did not take itself: where it is from, and when that took it. */
  via?: { source: string; at: number };
  /** The latest depths, oldest first, for a sparkline. */
  recent: number[];
}

export interface FailingCheck {
  pod: string;
  name: string;
  reason: string | null;
}

/** An error that keeps coming. Alone, it colours nothing. */
export interface RepeatingError {
  loop: string | null;
  /** `NAMESPACE/NAME` or `NAME`; null when the line names none. */
  object: string | null;
  error: string;
  count: number;
  lastAt: number;
  attempt: string;
  line: number;
}

export interface Unchecked {
  /** The risk that may have been missed, or null for all. */
  id: CauseId | null;
  /** What could not be checked, and why, in a sentence or two. */
  why: string;
  remedy: NextStep | null;
}

/** One row of the Overview, and one entry of `--json`. */
export interface ControllerEntry {
  key: ControllerKey;
  namespace: string | null;
  kind: string | null;
  name: string | null;
  verdict: Verdict;
  /** The state in one sentence: the cause, the warning, or what it waits on. */
  headline: string;
  /** Its pods have gone unwatched since then, though the cluster answers. */
  staleSince?: number;
  /** Healthy only because it is Ready: whyz could not see its sync. */
  judgedByReadiness: boolean;
  cause: PlacedFinding<CauseId> | null;
  warnings: PlacedFinding<WarningId>[];
  /** What it would fail with if it started now. Absent until that has been checked. They colour nothing. */
  risks?: PlacedFinding<CauseId>[];
  /** What that check could not judge. */
  unchecked?: Unchecked[];
  /** The findings that `whyz/ignore` accepts. They are in neither `cause` nor `warnings`. */
  ignored: PlacedFinding[];
  /** The 10 that came most often. */
  repeatingErrors: RepeatingError[];
  ready: number;
  desired: number;
  /** As the kubelet counts them, over the present pods. */
  restarts: number;
  /** The failed runs whose evidence whyz has read. */
  examined: number;
  /** Only when it has too many pods to examine them all. The others are judged by their status. */
  sample?: { examined: number; pods: number };
  /** The examined failures of the last hour. */
  crashes: { at: number; cause: CauseId }[];
  /** Of the attempt that matters most now, as are `sync` and `deadline`. */
  phases: Phase[];
  sync: Based<SyncProgress>;
  /** The running deadline that falls due first. */
  deadline: Deadline | null;
  failingChecks: FailingCheck[];
  /** Fullest first. */
  queues: QueueSummary[];
  /** Null for a lone pod. */
  rollout: RolloutSummary | null;
  blockedWrites: BlockedWrites[];
}
