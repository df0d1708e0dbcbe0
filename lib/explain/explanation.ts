import type { ControllerDetail, LogEntry } from '../view/detail';

/** A notable moment of a log. */
export interface LogMoment {
  at: number;
  line: number;
  text: string;
}

export interface Explained extends ControllerDetail {
  /** The files that tell of it. */
  files: string[];
  /** The first and last lines, milestones and evidence of the attempt in focus, if its lines have times. */
  timeline: LogMoment[];
  /** The longest pause between two lines that follow each other. */
  longestGap: { from: LogMoment; to: LogMoment; ms: number } | null;
}

export interface Explanation {
  schemaVersion: number;
  /** Worst first. */
  controllers: Explained[];
  notes: string[];
}

export interface ExplanationWithLogs {
  explanation: Explanation;
  /** When the text ends: the clock to read its times against. */
  now: number;
  /** The kept lines of each entry's attempt in focus, by the entry's key. */
  logs: Map<string, LogEntry[]>;
}
