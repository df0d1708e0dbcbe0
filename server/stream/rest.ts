const limits = { leastMs: 40, perBusyMs: 4, mostMs: 500 };

/** After a round the stream rests for some multiple of what that took, which leaves time to collect. */
export class Rest {
  private lastRoundMs = 0;
  private firstHalfMs: number | null = null;

  /** In ms. A batch of the list only and the batch after it make one round. */
  after(batchMs: number, listOnly: boolean): number {
    if (listOnly && this.firstHalfMs === null) {
      this.firstHalfMs = batchMs;
      return limits.leastMs;
    }
    const roundMs = (this.firstHalfMs ?? 0) + batchMs;
    // One slow round is as likely a pause of the whole process, which a long rest would only add to.
    const earnedMs = Math.min(roundMs, this.lastRoundMs) * limits.perBusyMs;
    this.firstHalfMs = null;
    this.lastRoundMs = roundMs;
    return Math.min(limits.mostMs, Math.max(limits.leastMs, earnedMs));
  }
}
