import type { ControllerKey } from '../observations/key';
import type { Span } from './detail';
import type { PlacedFinding } from './finding';
import type { Change } from './rollout';

export interface IncidentEnding {
  /** `unobserved`: whyz was not looking, so `to` is only the last time that it saw the trouble. */
  how: 'rollout' | 'new-pod' | 'restart' | 'recovered' | 'scaled-to-zero' | 'deleted' | 'unobserved';
  /** What changed as it ended, in one sentence. */
  summary: string;
  /** From the pod template in trouble to the one that followed. */
  changes: Change[];
}

/** A span in which one controller was failing or at risk. */
export interface Incident {
  key: ControllerKey;
  namespace: string;
  kind: string;
  name: string;
  from: number;
  /** Null while it lasts. */
  to: number | null;
  /** It was under way when whyz first looked, and may have begun before `from`. */
  beganUnobserved: boolean;
  /** When whyz last saw it in trouble. */
  lastSeenAt: number;
  /** The moment that `verdict`, `cause` and `revision` describe. */
  worstAt: number;
  verdict: 'failing' | 'at-risk';
  /** When one that was failing became only at risk, as it then stayed. */
  failingUntil?: number;
  /** For a controller that was only at risk, this is the warning. */
  cause: PlacedFinding;
  revision: { hash: string; number: number | null } | null;
  /** The observed time in which none of its pods was working. */
  notReconcilingMs: number;
  /** Null while it lasts. */
  ending: IncidentEnding | null;
}

/** The answer of `GET /api/incidents` and of `whyz incidents --json`. */
export interface IncidentReport {
  schemaVersion: number;
  now: number;
  /** The range that was asked for. */
  from: number;
  to: number;
  /** Those that overlap the range, oldest first. */
  incidents: Incident[];
  /** Nothing is known from before this. Null when nothing is known at all. */
  keptSince: number | null;
  /** The parts of the range, after `keptSince`, in which whyz did not see the cluster. */
  unobserved: Span[];
  /** Why the list may be incomplete, as sentences. */
  notes: string[];
}
