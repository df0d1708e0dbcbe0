import type { KeptLine } from '../model/kept-log';
import type { Run, SeenEvent } from '../model/state';
import type { ContainerFact, PodFact, Settings, WorkloadFact } from '../observations/facts';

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
  isSnapshot: boolean;
}
