import type { ConditionFact } from '../observations/facts';
import { redact } from '../parse/redact';

/** An API type as it arrives in JSON: its times are strings, and may be null. */
export type Raw<Value> = Value extends Date
  ? string | null
  : Value extends object
    ? { [Key in keyof Value]: Raw<Value[Key]> }
    : Value;

const MAX_TEXT_LENGTH = 4096;

/** Runtimes write the epoch or the year 1 for "never". */
export function timeOf(text: string | null | undefined): number | null {
  const time = text ? Date.parse(text) : NaN;
  return time > 0 ? time : null;
}

/** Free text from the cluster. It is redacted before it is cut, so that a cut cannot disguise a secret. */
export function textOf(text: string | null | undefined): string | null {
  return text ? redact(text).slice(0, MAX_TEXT_LENGTH) : null;
}

export function millisecondsOf(seconds: number | null | undefined): number | null {
  return typeof seconds === 'number' ? seconds * 1000 : null;
}

interface RawCondition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string | null;
}

export function conditionFact(condition: RawCondition): ConditionFact {
  const { type, status } = condition;
  return {
    type,
    status: status === 'True' || status === 'False' ? status : 'Unknown',
    reason: textOf(condition.reason),
    message: textOf(condition.message),
    changedAt: timeOf(condition.lastTransitionTime),
  };
}
