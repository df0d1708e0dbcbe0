export interface Rate {
  burst: number;
  perSecond: number;
}

/** Starts full, and fills at a steady rate up to its burst. */
export class TokenBucket {
  private tokens: number;
  private filledAt: number | null = null;

  constructor(private readonly rate: Rate) {
    this.tokens = rate.burst;
  }

  /** As of the last `fill` or `take`. Below zero while a debt is paid off. */
  get left(): number {
    return this.tokens;
  }

  fill(now: number): void {
    const seconds = (now - (this.filledAt ?? now)) / 1000;
    this.tokens = Math.min(this.rate.burst, this.tokens + seconds * this.rate.perSecond);
    this.filledAt = now;
  }

  /** Spends one token. False when there is none. */
  take(): boolean {
    this.fill(performance.now());
    if (this.tokens < 1) return false;
    this.tokens--;
    return true;
  }

  giveBack(): void {
    this.tokens++;
  }

  /** Spends them even if that leaves a debt. */
  spend(tokens: number): void {
    this.tokens -= tokens;
  }

  /** How long to wait after `take` has refused. */
  msUntilNext(): number {
    return Math.ceil(((1 - this.tokens) / this.rate.perSecond) * 1000);
  }
}
