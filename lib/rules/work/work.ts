import type { Failure } from '../../attempt/failures';
import type { Loop } from '../../attempt/loops';
import type { CauseId, Evidence, Finding } from '../../view/finding';

/** A loop or a kind that is out. */
export interface Outage {
  part: string;
  /** What is out, in words that come before the reason. Empty where the root says that too. */
  lead: string;
  /** The loops that get nothing done because of it. */
  stops: Loop[] | 'all';
  root: Finding<CauseId> | null;
  /** The same for the same trouble, in any run. */
  reason: string;
  /** The commonest error, where the log has any. */
  failure: Failure | null;
  evidence: Evidence[];
  since: number;
  /** It has outlasted the retries that clear a passing error. */
  persists: boolean;
}

/** How a running controller's work goes. */
export interface Work {
  /** `unjudged`: it has not got as far as working. */
  state: 'unjudged' | 'sound' | 'degraded' | 'failing';
  /** The gravest first. */
  outages: Outage[];
  /** When the first of them began. */
  since: number | null;
  /** Errors that keep coming, whether or not anything is out. */
  repeating: Failure[];
  /** Its work has begun to fail, and a retry may yet succeed. */
  retrying: boolean;
}
