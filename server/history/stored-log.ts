import { isDeepStrictEqual } from 'node:util';
import { excerptToStore } from '../../lib/model/log-excerpt';
import type { Part } from './catalog';
import { indexEntry, type IndexEntry } from './index-entry';
import type { Ledger } from './ledger';

const slackLines = 1000;

function linesIn(entries: IndexEntry[]): number {
  return entries.reduce((sum, { weight }) => sum + weight, 0);
}

/** The `log` observations of one run, compacted whenever they have doubled. */
export class StoredLog {
  private size: number;
  private compactAt: number;

  constructor(
    private readonly ledger: Ledger,
    private readonly part: Part,
    private entries: IndexEntry[],
  ) {
    this.size = linesIn(entries);
    // Not twice the size, which a whyz that restarts often would never reach.
    this.compactAt = (Math.floor(this.size / slackLines) + 1) * slackLines;
  }

  add(entry: IndexEntry): void {
    this.entries.push(entry);
    this.size += entry.weight;
    if (this.size >= this.compactAt) this.compact();
  }

  private compact(): void {
    const { ledger, part } = this;
    const read = ledger.read(this.entries.map(({ seq }) => seq));
    const batches = this.entries.flatMap((entry) => {
      const batch = read.get(entry.seq);
      return batch?.type === 'log' ? [{ entry, batch }] : [];
    });
    const kept = excerptToStore(batches.flatMap(({ batch }) => batch.lines));
    const landmarks = [
      batches.find(({ batch }) => batch.afterGap),
      batches.find(({ batch }) => batch.caughtUp),
      batches.findLast(({ batch }) => batch.caughtUp),
      batches.at(-1),
    ];
    this.entries = batches.flatMap((each) => {
      const { entry, batch } = each;
      const lines = batch.lines.flatMap(({ number }) => kept.get(number) ?? []);
      const isNeeded = lines.length > 0 || landmarks.includes(each);
      if (isNeeded && isDeepStrictEqual(lines, batch.lines)) return entry;
      ledger.remove(part, entry);
      if (!isNeeded) return [];
      const body = JSON.stringify({ ...batch, lines });
      const shorter = indexEntry(entry.seq, { ...batch, lines }, body);
      ledger.put([part], shorter, body);
      return shorter;
    });
    this.size = linesIn(this.entries);
    this.compactAt = this.size * 2 + slackLines;
  }
}
