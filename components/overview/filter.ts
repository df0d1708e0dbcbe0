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

/** The filter runs on every row at every key and message, and few rows change between them. */
const knownWords = new WeakMap<ControllerEntry, string>();

function wordsOf(entry: ControllerEntry): string {
  const { key, namespace, kind, name, headline, verdict } = entry;
  const words =
    knownWords.get(entry) ??
    [
      key,
      `${namespace}/${name}`,
      `${kind}/${name}`,
      headline,
      verdict,
      verdictLabels[verdict],
      ...findingWords(entry),
      ...Object.values(rowText(entry)),
    ]
      .join(' ')
      .toLowerCase();
  knownWords.set(entry, words);
  return words;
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
  const row = `${wordsOf(entry)} ${entry.deadline ? describeDeadline(entry.deadline, now) : ''}`;
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => row.includes(word));
}
