import type { BlindSpot } from '../observations/observation';

/** Where the data comes from, and how far it can be trusted. */
export interface ClusterStatus {
  cluster: string | null;
  connection: 'connecting' | 'connected' | 'unreachable';
  /** Why the cluster cannot be reached. */
  error: string | null;
  /** When it stopped answering; the data is as old as that. */
  staleSince: number | null;
  /** When whyz first saw the cluster. Nothing earlier was observed as it happened. */
  observedSince: number | null;
  /** False until every pod found was examined once. */
  surveyed: boolean;
  workloadsSeen: number;
  blindSpots: BlindSpot[];
}

export interface Playback {
  /** True for the recording that ships with whyz. */
  demo: boolean;
  startsAt: number;
  endsAt: number;
  /** Recorded seconds per real second; 0 when it stands still. */
  speed: number;
}

/** A moment of a live cluster's history. `endsAt` is the present. */
export interface PastStatus extends Omit<Playback, 'demo'> {
  /** Why there is no answer for this moment, and for how long that holds. `from` is null before all history. */
  missing: {
    why: 'unobserved' | 'not-kept' | 'unreadable';
    text: string;
    from: number | null;
    to: number;
  } | null;
}

export interface SourceStatus extends ClusterStatus {
  /** Null for a live cluster. */
  recording: Playback | null;
  /** Only while a live cluster is shown as it was. */
  past?: PastStatus;
  /** The viewer's rights may hide something. `workloadsSeen` then counts only the controllers shown. */
  restricted?: true;
}
