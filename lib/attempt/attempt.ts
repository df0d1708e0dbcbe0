import type { Answers } from '../model/state';
import type { Based } from '../view/basis';
import type { QueueDetail } from '../view/detail';
import type { Deadline, Phase } from '../view/phases';
import type { Election } from './election';
import type { AttemptFacts } from './facts';
import type { Silence, StuckWorkers } from './hang';
import type { Idle } from './idle';
import type { LostWrite } from './lost-write';
import type { ProbeKill } from './probe-kill';
import type { Stacks } from './stacks';
import type { Sync } from './sync';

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
