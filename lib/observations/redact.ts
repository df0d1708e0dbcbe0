import { redact, redactArgs } from '../parse/redact';

/** Ids, names and numbers have none of these, and are most of the strings. */
const mayHoldValue = /[\s:=>]/;

function redactWithin(holder: Record<string, unknown>): void {
  for (const key in holder) {
    const value = holder[key];
    if (typeof value === 'string') holder[key] = mayHoldValue.test(value) ? redact(value) : value;
    else if (key === 'args' && Array.isArray(value)) holder[key] = redactArgs(value.map(String));
    else if (typeof value === 'object' && value !== null) redactWithin(value as Record<string, unknown>);
  }
}

/** Stored text was redacted by the release that stored it, which may have known fewer forms. Changes its argument. */
export function redactStored<Stored extends object>(stored: Stored): Stored {
  redactWithin(stored as Record<string, unknown>);
  return stored;
}
