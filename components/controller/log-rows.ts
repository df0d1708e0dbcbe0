import type { EventFact } from '../../lib/observations/facts';
import { plural } from '../../lib/text/format';
import type { LogEntry } from '../../lib/view/detail';

export type LogRow =
  | { kind: 'line'; key: string; line: LogEntry }
  | { kind: 'event'; key: string; event: EventFact; at: number | null }
  | { kind: 'gap'; key: string; missing: number };

/** Lines keep their order; each event goes before the first line that is not older than it. */
export function mergeLog(lines: LogEntry[], events: EventFact[]): LogRow[] {
  const waiting = events
    .map((event) => ({
      kind: 'event' as const,
      key: `event ${event.uid}`,
      event,
      at: event.lastAt ?? event.firstAt,
    }))
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const rows: LogRow[] = [];
  let expected = 1;
  for (const line of lines) {
    while (waiting[0] && line.at !== null && (waiting[0].at ?? 0) <= line.at)
      rows.push(...waiting.splice(0, 1));
    if (line.number > expected)
      rows.push({ kind: 'gap', key: `gap ${line.number}`, missing: line.number - expected });
    rows.push({ kind: 'line', key: `line ${line.number}`, line });
    expected = line.number + 1;
  }
  return [...rows, ...waiting];
}

export function matchesSearch(row: LogRow, search: string): boolean {
  if (row.kind === 'gap') return false;
  const text =
    row.kind === 'line'
      ? `${row.line.text}\n${row.line.readable}`
      : `${row.event.reason} ${row.event.message}`;
  return text.toLowerCase().includes(search.toLowerCase());
}

/** A log that floods or rotates loses lines with no gap in their numbers, so even no gap proves nothing. */
export function describeSearch(rows: LogRow[], matches: number): string | null {
  const missing = rows.reduce((sum, row) => sum + (row.kind === 'gap' ? row.missing : 0), 0);
  const parts = [
    matches === 0 && 'No match in the lines and events that whyz kept.',
    missing > 0 && `The search leaves out ${plural(missing, 'line')} that whyz did not keep.`,
  ];
  return parts.filter(Boolean).join(' ') || null;
}
