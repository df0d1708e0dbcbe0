import { TokenBucket } from '../system/token-bucket';

/** What each kind of message is sure of, so that a flooding log cannot hold up a verdict. */
const shares = { overview: 20_000, detail: 9000, log: 5000 };
export type MessageClass = keyof typeof shares;

/** Well under 50 kB, since a new verdict goes at once, and its detail can take a quarter of a megabyte. */
const bytesPerSecond = shares.overview + shares.detail + shares.log;
const burstSeconds = 2;
/** How far urgent news may overdraw. */
const overdraftBytes = 20_000;
/** The part of a burst that routine changes leave for news. */
const reserveSeconds = 1.5;

/** With fewer viewers than this, what the absent ones would cost speeds up news in whole entries, up to `most` times. */
const spare = { viewers: 10, most: 3 };

/** Most pressing first. */
export const urgencies = ['urgent', 'news', 'routine'] as const;
export type Urgency = (typeof urgencies)[number];

function bucketOf(perSecond: number): TokenBucket {
  return new TokenBucket({ perSecond, burst: perSecond * burstSeconds });
}

/** One viewer's bytes. A class may borrow what the others leave, and a large message is paid off afterwards. */
export class Pace {
  private readonly total = bucketOf(bytesPerSecond);
  private readonly classes = {
    overview: bucketOf(shares.overview),
    detail: bucketOf(shares.detail),
    log: bucketOf(shares.log),
  };
  private speedUp = 1;

  advanceTo(realNow: number, viewers: number): void {
    this.speedUp = Math.min(Math.max(spare.viewers / viewers, 1), spare.most);
    for (const bucket of [this.total, ...Object.values(this.classes)]) bucket.fill(realNow);
  }

  allows(messageClass: MessageClass, urgency: Urgency = 'news'): boolean {
    const keptSeconds = urgency === 'routine' ? reserveSeconds : 0;
    const ownFloor = urgency === 'urgent' ? -overdraftBytes : shares[messageClass] * keptSeconds;
    return this.total.left > bytesPerSecond * keptSeconds || this.classes[messageClass].left > ownFloor;
  }

  spend(messageClass: MessageClass, text: string, isWholeNews: boolean = false): void {
    const bytes = Buffer.byteLength(text) / (isWholeNews ? this.speedUp : 1);
    const own = this.classes[messageClass];
    if (own.left > 0 || this.total.left <= 0) own.spend(bytes);
    this.total.spend(bytes);
  }
}
