const FIRST_DELAY_MS = 10_000;
const LONGEST_DELAY_MS = 300_000;
const STABLE_RUN_MS = 600_000;

/** The kubelet's delays: none, then 10 s doubling to 5 minutes, forgotten after 10 stable minutes. */
export class BackOff {
  private failures = 0;

  next(ranForMs: number, capMs: number = LONGEST_DELAY_MS): number {
    if (ranForMs >= STABLE_RUN_MS) this.failures = 0;
    const earlier = this.failures++;
    return earlier === 0 ? 0 : Math.min(FIRST_DELAY_MS * 2 ** (earlier - 1), capMs);
  }
}
