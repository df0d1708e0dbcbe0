/** A line as the kubelet serves it with `timestamps=true`. */
export interface StampedLine {
  at: number;
  text: string;
  /** The whole line. Its nanoseconds tell apart lines with the same text. */
  raw: string;
}

const STAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d))(?: |$)/;

/** Null for a line with no timestamp, which the kubelet wrote itself. */
export function stampedLine(raw: string): StampedLine | null {
  const match = STAMP.exec(raw);
  const at = Date.parse(match?.[1] ?? '');
  return match && !Number.isNaN(at) ? { at, text: raw.slice(match[0].length), raw } : null;
}

/** How far a log has been read. `sinceTime` counts in whole seconds, so some lines come again. */
export class LogCursor {
  private last: StampedLine | null = null;
  /** Standard output and error are stamped apart, so the last line may not be the newest. */
  private newestAt = -Infinity;
  /** How often each line was read in the last line's millisecond. */
  private readonly counts = new Map<string, number>();

  get sinceTime(): string | undefined {
    return this.last === null ? undefined : new Date(this.last.at).toISOString().replace(/\.\d+Z$/, 'Z');
  }

  hasPassed(line: StampedLine): boolean {
    return line.at < this.newestAt || this.counts.has(line.raw);
  }

  /** Starts on one answer. The function that it returns says whether a line is new, and moves past it. */
  resume(): (line: StampedLine) => boolean {
    const { last, newestAt } = this;
    // All is old up to the last line read, even lines that were skipped the first time.
    let sightingsLeft = last === null ? 0 : (this.counts.get(last.raw) ?? 0);
    return (line) => {
      if (sightingsLeft > 0 && line.at <= newestAt) {
        if (line.raw === last?.raw) sightingsLeft--;
        return false;
      }
      sightingsLeft = 0;
      this.pass(line);
      return true;
    };
  }

  private pass(line: StampedLine): void {
    if (line.at !== this.last?.at) this.counts.clear();
    this.counts.set(line.raw, (this.counts.get(line.raw) ?? 0) + 1);
    this.last = line;
    this.newestAt = Math.max(this.newestAt, line.at);
  }
}
