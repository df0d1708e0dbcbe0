import type { KeptLog } from '../model/kept-log';
import type { EventFact, PodFact, WorkloadFact } from '../observations/facts';
import type { LogLine } from '../observations/readings';
import type { LogOwner } from './text/prompt';

/** A line of a file, without line end, colour codes or code fences, and already redacted. */
export interface NumberedLine {
  number: number;
  text: string;
}

/** The log of one container, as far as the file tells them apart. Its line numbers are the file's. */
export interface SavedLog extends LogOwner {
  /** A command above it asked for `--previous`. */
  previous: boolean;
  /** As it reads, which tells the run that it is of. */
  log: KeptLog;
  lines: LogLine[];
}

/** What kubectl printed. A name that a fragment does not give is the empty string. */
export interface SavedObjects {
  workloads: WorkloadFact[];
  /** `owner` is as far as the text tells: a ReplicaSet's name gives its Deployment. */
  pods: { pod: PodFact; owner: Pick<WorkloadFact, 'kind' | 'name'> | null }[];
  /** Each is about one of `pods`, by uid, or else about a workload or its ReplicaSet. */
  events: (EventFact & { namespace: string })[];
  /** When it was printed, as far as its times and ages tell; null if it has no date. */
  capturedAt: number | null;
  /** The line that a piece of evidence from a status or an event quotes. */
  lineOf(text: string): number | null;
  /** The lines that were read as kubectl's. The others may be a log. */
  consumed: Set<number>;
}

export interface SavedFile {
  name: string;
  logs: SavedLog[];
  objects: SavedObjects | null;
  /** What was cut or left out, as sentences. */
  notes: string[];
  /** A tool saved it with all the pods that there were, each log under its pod's name. */
  isOfBundle?: boolean;
}

/** The file cannot be read at all. Its message names the file and the cause. */
export class UnreadableInput extends Error {}
