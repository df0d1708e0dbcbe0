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

/** Enough for a second of any log that is read whole; a flood beyond it has gaps anyway. */
const MAX_REMEMBERED_LINES = 20_000;

/** How far a log has been read. `sinceTime` counts in whole seconds, so the last second comes again. */
export class LogCursor {
  private second: number | null = null;
  private lastSecondsLines = new Map<string, number>();

  get sinceTime(): string | undefined {
    return this.second === null ? undefined : new Date(this.second).toISOString().replace('.000Z', 'Z');
  }

  has(line: StampedLine): boolean {
    return this.lastSecondsLines.has(line.raw);
  }

  /** Starts on one answer. The function that it returns says whether a line is new, and moves past it. */
  resume(): (line: StampedLine) => boolean {
    const since = this.second ?? -Infinity;
    const repeats = new Map(this.lastSecondsLines);
    return (line) => {
      if (line.at < since) return false;
      const expected = repeats.get(line.raw) ?? 0;
      if (expected > 0) repeats.set(line.raw, expected - 1);
      else this.pass(line);
      return expected === 0;
    };
  }

  private pass({ at, raw }: StampedLine): void {
    const second = Math.floor(at / 1000) * 1000;
    if (this.second === null || second > this.second) {
      this.second = second;
      this.lastSecondsLines = new Map();
    }
    if (second === this.second && this.lastSecondsLines.size < MAX_REMEMBERED_LINES) {
      this.lastSecondsLines.set(raw, (this.lastSecondsLines.get(raw) ?? 0) + 1);
    }
  }
}
