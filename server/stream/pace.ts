/** What each kind of message is sure of, so that a flooding log cannot hold up a verdict. */
const shares = { overview: 20_000, detail: 12_000, log: 8000 };
export type Lane = keyof typeof shares;

export const bytesPerSecond = shares.overview + shares.detail + shares.log;
const burstSeconds = 2;
/** How far urgent news may overdraw. */
const overdraftBytes = 20_000;

class Bucket {
  left: number;

  constructor(private readonly perSecond: number) {
    this.left = perSecond * burstSeconds;
  }

  fill(ms: number): void {
    this.left = Math.min(this.perSecond * burstSeconds, this.left + (this.perSecond * ms) / 1000);
  }
}

/** One viewer's bytes. A lane may borrow what the others leave, and a large message is paid off afterwards. */
export class Pace {
  private readonly total = new Bucket(bytesPerSecond);
  private readonly lanes = {
    overview: new Bucket(shares.overview),
    detail: new Bucket(shares.detail),
    log: new Bucket(shares.log),
  };
  private filledAt: number | null = null;

  advanceTo(realNow: number): void {
    const ms = realNow - (this.filledAt ?? realNow);
    this.filledAt = realNow;
    for (const bucket of [this.total, ...Object.values(this.lanes)]) bucket.fill(ms);
  }

  allows(lane: Lane, urgent: boolean = false): boolean {
    return this.total.left > 0 || this.lanes[lane].left > (urgent ? -overdraftBytes : 0);
  }

  spend(lane: Lane, text: string): void {
    const bytes = Buffer.byteLength(text);
    const own = this.lanes[lane];
    if (own.left > 0 || this.total.left <= 0) own.left -= bytes;
    this.total.left -= bytes;
  }
}
