import type { NextStep } from '../observations/observation';
import { causeLabels, traits, warningLabels } from './rules.generated';
import type { Traits } from './traits';

export { causeLabels, warningLabels };

export type CauseId = keyof typeof causeLabels;
export type WarningId = keyof typeof warningLabels;

export function traitsOf(finding: { id: string } | null): Traits {
  return traits[finding?.id ?? ''] ?? {};
}

export interface Evidence {
  /** `inferred` is whyz's own reading of the others, and quotes nothing. */
  source:
    'inferred' | 'log' | 'status' | 'event' | 'readyz' | 'metrics' | 'stack' | 'node' | 'lease' | 'cluster';
  text: string;
  /** For a log: the line's number in the attempt's log. */
  line?: number;
  /** For saved text: the file that `line` is in. */
  file?: string;
  at?: number;
}

/** The goroutine that panicked, or that is blocked. */
export interface StackView {
  /** "Panicked goroutine", "Blocked on a channel send". */
  title: string;
  /** Where and when whyz got it. */
  from: string;
  /** Innermost first. */
  frames: { function: string; place: string | null; application: boolean }[];
  createdBy: { function: string; place: string | null } | null;
}

export interface Finding<Id extends string = CauseId | WarningId> {
  id: Id;
  /** One sentence that names the subject, 240 characters at most. */
  summary: string;
  /** The thing at fault, 120 characters at most. */
  subject: string | null;
  confidence: 'certain' | 'likely';
  evidence: Evidence[];
  nextSteps: NextStep[];
  stack?: StackView;
  /** For a warning about something that is over: when it ended. */
  happenedAt?: number | null;
  /** The team has accepted it with `whyz/ignore`. */
  ignored?: true;
}

/** A finding with the place that its evidence comes from, and how widely it was seen. */
export interface PlacedFinding<Id extends string = CauseId | WarningId> extends Finding<Id> {
  pod: string | null;
  container: string | null;
  attempt: string | null;
  /** How many examined attempts, in how many pods, had this same finding. */
  attempts: number;
  pods: number;
}
