import { isDeepStrictEqual } from 'node:util';
import { excerptToStore } from '../../lib/model/log-excerpt';
import type { ObservationOf } from '../../lib/observations/observation';
import type { IndexEntry, Ledger } from './ledger';

const slackLines = 1000;

/** The `log` observations of one run, compacted whenever they have doubled. */
export class StoredLog {
  private entries: IndexEntry[] = [];
  private size = 0;
  private compactAt = slackLines;

  constructor(private readonly ledger: Ledger) {}

  add(entry: IndexEntry, { lines }: ObservationOf<'log'>): void {
    this.entries.push(entry);
    this.size += Math.max(lines.length, 1);
    if (this.size >= this.compactAt) this.compact();
  }

  clear(): void {
    for (const entry of this.entries.splice(0)) this.ledger.remove(entry);
  }

  private compact(): void {
    const batches = this.entries.flatMap((entry) => {
      const batch = this.ledger.read(entry);
      return batch?.type === 'log' ? [{ entry, batch }] : [];
    });
    const kept = excerptToStore(batches.flatMap(({ batch }) => batch.lines));
    const landmarks = [
      batches.find(({ batch }) => batch.afterGap),
      batches.find(({ batch }) => batch.caughtUp),
      batches.findLast(({ batch }) => batch.caughtUp),
      batches.at(-1),
    ];
    this.entries = [];
    this.size = 0;
    for (const each of batches) {
      const { entry, batch } = each;
      const lines = batch.lines.flatMap(({ number }) => kept.get(number) ?? []);
      if (lines.length === 0 && !landmarks.includes(each)) {
        this.ledger.remove(entry);
        continue;
      }
      if (!isDeepStrictEqual(lines, batch.lines)) this.ledger.replace(entry, { ...batch, lines });
      this.entries.push(entry);
      this.size += Math.max(lines.length, 1);
    }
    this.compactAt = this.size * 2 + slackLines;
  }
}
