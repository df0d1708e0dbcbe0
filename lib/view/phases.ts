/** The phases of a start, in order. */
export const phaseLabels = {
  scheduling: 'Scheduling',
  sandbox: 'Volumes and sandbox',
  'image-pull': 'Image pull',
  init: 'Init containers',
  process: 'Process start',
  election: 'Leader election',
  sync: 'Cache sync',
  workers: 'Workers started',
  working: 'Working',
} as const;
export type PhaseId = keyof typeof phaseLabels;

/** Only phases with evidence are listed. */
export interface Phase {
  id: PhaseId;
  startedAt: number;
  /** Null while it runs. */
  endedAt: number | null;
  outcome: 'done' | 'running' | 'failed';
  basis: 'measured' | 'inferred';
  from: string;
}

export interface Deadline {
  id: 'cache-sync' | 'startup-probe' | 'liveness-probe' | 'rollout' | 'back-off';
  label: string;
  startedAt: number;
  dueAt: number;
  /** When the clock stopped, because the wait ended either way. Null while it counts down. */
  stoppedAt: number | null;
  /** `inferred` is an assumed default. */
  basis: 'measured' | 'inferred';
  from: string;
}
