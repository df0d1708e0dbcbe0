import type { Attempt } from '../attempt/attempt';
import type { NextStep } from '../observations/observation';
import type { CauseId, Evidence, Finding, WarningId } from '../view/finding';
import type { Statement } from './kit/statement';
import type { Outage } from './work/work';
import type { Traits } from '../view/traits';

/** What `condition && item` gives when the item does not apply. The finding leaves it out. */
type Absent = false | null | undefined;

/** A next step. A string is one without a command. */
export type Advice = NextStep | string | Absent;

export interface Diagnosis extends Omit<Finding, 'id' | 'ignored' | 'evidence' | 'nextSteps'> {
  evidence: (Evidence | Absent | '')[];
  nextSteps: Advice[];
}

/** Whether a reconcile failed for a reason of the controller's own, or because of the object at hand. */
export type Fault = 'controller' | 'object';

/** `npm run build` copies all this to `view/rules.generated.ts` and `docs/causes.md`. */
export interface Rule<Id> {
  id: Id;
  /** The short name that charts, filters and alerts show. */
  label: string;
  /** Its section of the manual, in Markdown. */
  meaning: string;
  signs: string;
  fix: string;
  traits?: Traits;
}

/** A rule fills in the hooks that fit its cause. They are tried in this order, across all rules. */
export interface CauseRule extends Rule<CauseId> {
  /** What the kubelet knows for certain, whatever the log says. */
  fromStatus?(attempt: Attempt): Diagnosis | null;
  /** A root cause named in one error. It is only offered errors that may be to blame. */
  fromError?(error: Statement, attempt: Attempt): Diagnosis | null;
  /** Whose fault such an error is when it fails a reconcile. Without this, it could be either's. */
  faultOf?(error: Statement, attempt: Attempt): Fault | null;
  /** When an informer meets it, nothing else can work either. */
  stopsAll?: true;
  /** None of its work succeeds, and no error names a root. */
  fromOutage?(outage: Outage, attempt: Attempt): Diagnosis | null;
  /** How the attempt ended or stands, when no error names a root. */
  fromOutcome?(attempt: Attempt): Diagnosis | null;
}

export type Warning = Diagnosis;

/** All of a controller's attempts, oldest first. */
export interface History {
  attempts: { attempt: Attempt; cause: Finding<CauseId> | null }[];
  /** The attempt that matters most now; null when no pod is wanted. */
  foremost: Attempt | null;
  /** That of its newest pod. */
  revision: string | null;
  now: number;
}

export interface ControllerWarning extends Warning {
  /** The attempt that holds its evidence. */
  about: Attempt;
  /** Every attempt that it counts. */
  alike?: Attempt[];
}

export interface WarningRule extends Rule<WarningId> {
  forAttempt?(attempt: Attempt): Warning | null;
  forOutage?(outage: Outage, attempt: Attempt): Warning | null;
  forController?(history: History): ControllerWarning | null;
}
