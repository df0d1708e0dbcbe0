import type { KeptLine } from '../model/kept-log';
import type { Answers, Run, SeenEvent } from '../model/state';
import type { ContainerFact, PodFact, Settings, WorkloadFact } from '../observations/facts';
import type { Based } from '../view/basis';
import type { QueueDetail } from '../view/detail';
import type { Deadline, Phase } from '../view/entry';
import type { Election } from './election';
import type { Silence, StuckWorkers } from './hang';
import type { Idle } from './idle';
import type { LostWrite } from './lost-write';
import type { ProbeKill } from './probe-kill';
import type { Stacks } from './stacks';
import type { Sync } from './sync';

/** What is known of one run of one container, or of its wait for a run. Any part may be missing. */
export interface AttemptFacts {
  id: string;
  workload: WorkloadFact | null;
  pod: PodFact | null;
  container: ContainerFact | null;
  /** Null while there is no process. */
  run: Run | null;
  settings: Settings;
  lines: KeptLine[];
  /** Those that overlap it in time, oldest first. */
  events: SeenEvent[];
  startedAt: number | null;
  /** Null while it runs or waits. */
  endedAt: number | null;
  /** Its end, or else the present. */
  until: number;
  /** It ended, and was not meant to. */
  crashed: boolean;
  /** The kubelet calls its container ready at present. */
  ready: boolean;
  /** No later run of its container is known. */
  isLatest: boolean;
  /** It is known from one moment only, so it is no use waiting for more. */
  saved: boolean;
}

export type Progress = 'waiting' | 'starting' | 'standby' | 'working' | 'ended';

/** The facts and what follows from them: all that a rule may read. */
export interface Attempt extends AttemptFacts {
  election: Election | null;
  sync: Sync;
  /** It only helps the controller in its pod, and does not speak for it. */
  isSidecar: boolean;
  /** Some loops work, and the others' wait for their caches will not end the process. */
  partlySynced: boolean;
  progress: Progress;
  probeKill: ProbeKill | null;
  silence: Silence | null;
  stuckWorkers: StuckWorkers | null;
  stacks: Stacks | null;
  idle: Idle | null;
  lostWrite: LostWrite | null;
  answers: Answers;
  phases: Phase[];
  deadlines: Deadline[];
  queues: Based<QueueDetail[]>;
}
