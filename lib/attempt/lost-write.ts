import { phrase } from '../frameworks/read/registry';
import type { KeptLine } from '../model/kept-log';
import type { AttemptFacts } from './facts';

/** An event that its recorder gave up on. */
export interface LostWrite {
  dropped: KeptLine;
  /** The failure before it that was still retried. */
  retried: KeptLine | null;
}

const [gaveUp, willRetry] = [phrase('eventDropped'), phrase('eventRetried')];
/** Nobody needs an event in a namespace that is on its way out, and one that exists is not lost. */
const harmless = /already exists|because it is being terminated|namespaces \\?"[^"]{1,64}" not found/;

export function readLostWrite({ lines }: AttemptFacts): LostWrite | null {
  const dropped = lines.findLast(({ record, text }) => gaveUp.test(record.message) && !harmless.test(text));
  if (!dropped) return null;
  const retried = lines.findLast(
    ({ record, number }) => number < dropped.number && willRetry.test(record.message),
  );
  return { dropped, retried: retried ?? null };
}
