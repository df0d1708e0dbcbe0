import type { ControllerEntry, Verdict } from '../../lib/view/entry';
import { causeLabels, type CauseId } from '../../lib/view/finding';
import { verdictLabels } from '../shared/verdict';

export interface Filter {
  text: string;
  cause: CauseId | null;
  verdict: Verdict | null;
}

/** Every word must appear somewhere in the row. A cause also matches those that crashed of it lately. */
export function matchesFilter(entry: ControllerEntry, { text, cause, verdict }: Filter): boolean {
  if (verdict !== null && entry.verdict !== verdict) return false;
  if (cause !== null && entry.cause?.id !== cause && !entry.crashes.some((crash) => crash.cause === cause))
    return false;
  const causeWords = entry.cause ? [entry.cause.id, causeLabels[entry.cause.id]] : [];
  const row = [entry.key, entry.headline, verdictLabels[entry.verdict], ...causeWords]
    .join(' ')
    .toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => row.includes(word));
}
