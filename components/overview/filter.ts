import type { ControllerEntry, Verdict } from '../../lib/view/entry';
import type { CauseId } from '../../lib/view/finding';
import { hasRisk } from '../../lib/view/summary-risks';
import { describeDeadline } from '../shared/time';
import { verdictLabels } from '../shared/verdict';
import { findingWords, rowText } from './row-text';

export interface Filter {
  text: string;
  cause: CauseId | null;
  verdict: Verdict | null;
  /** Only those that would not survive a restart. */
  risky: boolean;
}

/** Every word must appear somewhere in the row. A cause also matches those that crashed of it lately. */
export function matchesFilter(
  entry: ControllerEntry,
  { text, cause, verdict, risky }: Filter,
  now: number,
): boolean {
  if (verdict !== null && entry.verdict !== verdict) return false;
  if (risky && !hasRisk(entry)) return false;
  if (cause !== null && entry.cause?.id !== cause && !entry.crashes.some((crash) => crash.cause === cause))
    return false;
  if (text === '') return true;
  const { key, namespace, kind, name, headline, deadline } = entry;
  const row = [
    key,
    `${namespace}/${name}`,
    `${kind}/${name}`,
    headline,
    entry.verdict,
    verdictLabels[entry.verdict],
    ...findingWords(entry),
    ...Object.values(rowText(entry)),
    deadline && describeDeadline(deadline, now),
  ]
    .join(' ')
    .toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => row.includes(word));
}
