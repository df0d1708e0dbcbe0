import { SCRAPES, TICK_MS } from '../../collect/limits';

/** How long one endpoint is left alone, by what its last answer cost it and whether that was of use. */
export class ScrapePace {
  private restsUntil = 0;
  private costly = false;
  /** Answers in a row that were of no use. */
  private wasted = 0;

  /** A change in the pod cuts the rest short, unless the answer is a costly one. */
  isResting(podChanged: boolean): boolean {
    return (this.costly || !podChanged) && Date.now() < this.restsUntil;
  }

  /** `tookMs` leaves out the wait for a turn. */
  note({ bytes, tookMs }: { bytes: number; tookMs: number }, useful: boolean): void {
    const forSizeMs = (bytes / SCRAPES.bytesPerSecond) * 1000;
    const fairMs = Math.max(forSizeMs, tookMs / SCRAPES.busyShare);
    this.costly = forSizeMs > TICK_MS;
    this.wasted = useful ? 0 : this.wasted + 1;
    const restMs = useful
      ? Math.min(fairMs, SCRAPES.maxUsefulRestMs)
      : this.costly
        ? SCRAPES.maxRestMs
        : Math.min(Math.max(fairMs, TICK_MS) * 2 ** (this.wasted - 1), SCRAPES.maxCheapRestMs);
    // It counts from the request, and must not cost a cheap endpoint its next tick.
    this.restsUntil = Date.now() - tookMs + restMs - TICK_MS / 2;
  }
}
