import { redact } from '../../lib/parse/redact';

const MAX_REASON_LENGTH = 400;

/** An error as one line that is safe to show: a pod or a server may have written part of it. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return redact(message).replace(/\s+/g, ' ').trim().slice(0, MAX_REASON_LENGTH);
}
