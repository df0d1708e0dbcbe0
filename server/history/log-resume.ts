import type { ObservationOf } from '../../lib/observations/observation';
import type { LogLine } from '../../lib/observations/readings';

/**
 * A new whyz reads each log from its start again. Its line numbers differ from the stored ones once
 * a log has rotated or was too long to read whole, so lines are matched by time and text.
 */
export class LogResume {
  /** The run had ended, and its log was read to the end. */
  complete = false;
  private lastNumber = 0;
  private newestAt = -Infinity;
  /** The stored lines of the newest millisecond. */
  private newest: string[] = [];
  private overlaps = false;
  private caughtUp = false;

  noteStored(lines: LogLine[]): void {
    for (const { number, at, text } of lines) {
      this.lastNumber = Math.max(this.lastNumber, number);
      if (at === null || at < this.newestAt) continue;
      if (at > this.newestAt) this.newest = [];
      this.newestAt = at;
      this.newest.push(text);
    }
  }

  /** Leaves out what is stored, and numbers the rest on from there. */
  continueWith(batch: ObservationOf<'log'>): ObservationOf<'log'> {
    if (this.caughtUp) return { ...batch, lines: this.numbered(batch.lines) };
    if (batch.afterGap) this.overlaps = false;
    const firstNew = batch.lines.findIndex((line) => !this.isStored(line));
    if (firstNew === -1) return { ...batch, lines: [], afterGap: false };
    this.caughtUp = true;
    const afterGap = this.lastNumber === 0 ? batch.afterGap : !this.overlaps;
    return { ...batch, lines: this.numbered(batch.lines.slice(firstNew)), afterGap };
  }

  private isStored({ at, text }: LogLine): boolean {
    const index = at === this.newestAt ? this.newest.indexOf(text) : -1;
    if (index !== -1) this.newest.splice(index, 1);
    const stored = index !== -1 || (at ?? Infinity) < this.newestAt;
    this.overlaps ||= stored;
    return stored;
  }

  private numbered(lines: LogLine[]): LogLine[] {
    return lines.map((line) => ({ ...line, number: ++this.lastNumber }));
  }
}
