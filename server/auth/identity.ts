import { createHash } from 'node:crypto';

/** Who someone is to the API server. Every field can bear on what they may do. */
export interface Identity {
  user: string;
  uid?: string;
  groups: string[];
  extra?: Record<string, string[]>;
}

/** A key of fixed size that does not give its secret away. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('base64');
}
