import { jsonIn } from '../../parse/json';

/** Only an object or a list counts, which also spares most log lines a failed parse. */
export function documentIn(text: string): unknown {
  return /^\s*[[{]/.test(text) ? jsonIn(text) : undefined;
}
