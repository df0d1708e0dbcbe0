import type { NextStep } from '../observations/observation';
import type { Based } from './basis';
import type { Deadline, PhaseId } from './phases';
import type { CauseId } from './finding';

export interface RolloutSummary {
  /** `complete` is what `kubectl rollout status` means by it: it says nothing of whether the pods work. */
  state: 'complete' | 'progressing' | 'blocked';
  /** "Revision 8: 0 of 2 pods up; 2 of revision 7 left". */
  summary: string;
  /** The hash of the revision that is wanted; null while it is not known. */
  revision: string | null;
}

export interface RevisionView {
  hash: string;
  number: number | null;
  createdAt: number | null;
  wanted: boolean;
  images: string[];
  /** Of its live pods. */
  pods: number;
  ready: number;
  failing: number;
}

export interface Change {
  container: string | null;
  what: string;
  /** Null for a setting that was added, or removed. */
  from: string | null;
  to: string | null;
}

export interface RolloutView extends RolloutSummary {
  /** What keeps it from completing, as sentences. */
  blockers: string[];
  /** The wanted one first, then those that still have pods, then the last good one. */
  revisions: RevisionView[];
  /** `measured` when whyz saw it work; `inferred` when it is merely the one before. */
  lastGood: Based<RevisionView>;
  /** From the last good revision to the wanted one. */
  changes: Based<Change[]>;
  deadline: Deadline | null;
  /** Null where there is no election, or nobody leads. */
  leader: { pod: string; revision: string | null; hasWorkers: boolean } | null;
  /** What its readiness does not prove. */
  caveats: string[];
  wayBack: NextStep[];
}

/** How a revision's successful starts went, as medians. */
export interface TrendPoint {
  hash: string;
  number: number | null;
  starts: number;
  /** From process start to workers, less any wait for the lease. */
  startMs: number;
  deadlineShares: { label: string; share: number }[];
}

/** A start of the last good revision, to draw behind the present one. */
export interface Baseline {
  hash: string;
  number: number | null;
  phases: { id: PhaseId; ms: number }[];
}

/** Live pods that stand alike. */
export interface PodGroup {
  state: 'failing' | 'starting' | 'unknown' | 'healthy';
  cause: CauseId | null;
  label: string;
  /** False for pods outside the sample, which stand alike by their status. */
  examined: boolean;
  count: number;
  /** Of pods that were not examined, only the first 200. */
  pods: { name: string; node: string | null; attempt: string }[];
  /** What all of them share, and most of the healthy ones do not. */
  inCommon: { trait: 'zone' | 'architecture' | 'kernel' | 'kubelet version' | 'revision'; value: string }[];
}

/** Writes that the cluster refuses while no pod of this controller is Ready to admit them. */
export interface BlockedWrites {
  webhook: string;
  writes: string[];
  narrowed: boolean;
  remedy: NextStep;
}
