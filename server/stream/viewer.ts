import { heartbeatMs, type ClientMessage, type ServerMessage } from '../../lib/stream/messages';
import type { Feed, Moment } from '../feed/feed';
import { OpenController } from './open-controller';

/** The sending half of a socket. */
export interface Outlet {
  send(text: string): void;
  readonly bufferedAmount: number;
}

/** One round of sending. Its texts are serialised once for all viewers. */
export interface Batch {
  moment: Moment;
  startedOver: boolean;
  changes: string | null;
  snapshot(rightsChanged: boolean): string;
}

export const maxBufferedBytes = 2 ** 20;
export const detailIntervalMs = 500;
/** Half of what is promised, so that a busy moment cannot break the promise. */
const quietMs = heartbeatMs / 2;

/** One browser. `realNow` is always real time, even while a recording stands still. */
export class Viewer {
  private needsSnapshot = true;
  private rightsChanged = false;
  private open: { controller: OpenController; release: () => void } | null = null;
  private detailDueAt = 0;
  private lastSentAt = 0;

  constructor(
    private readonly outlet: Outlet,
    public feed: Feed,
  ) {}

  /** Starts over with what other rights show. */
  switchTo(feed: Feed): void {
    this.feed = feed;
    this.needsSnapshot = this.rightsChanged = true;
    if (!this.open) return;
    this.open.release();
    this.open.release = feed.holdOpen(this.open.controller.key);
  }

  /** What was asked for goes out with the next batch. */
  handle(message: ClientMessage): void {
    if (message.type === 'playback') {
      if (!this.feed.steer) return;
      this.feed.steer(message);
      this.needsSnapshot = true;
      return;
    }
    this.open?.release();
    this.open = null;
    if (message.type === 'close') return;
    const controller = new OpenController(message.key, message.attempt);
    this.open = { controller, release: this.feed.holdOpen(message.key) };
    this.detailDueAt = 0;
  }

  deliver(batch: Batch, realNow: number): void {
    // A browser that has stopped reading gets nothing more, and a fresh start if it comes back.
    if (this.outlet.bufferedAmount > maxBufferedBytes) {
      this.needsSnapshot = true;
      return;
    }
    const texts = [...this.overview(batch), ...this.details(batch.moment, realNow)];
    if (texts.length === 0 && realNow - this.lastSentAt >= quietMs) {
      texts.push(JSON.stringify({ type: 'heartbeat', now: batch.moment.now } satisfies ServerMessage));
    }
    for (const text of texts) this.outlet.send(text);
    if (texts.length > 0) this.lastSentAt = realNow;
  }

  private overview(batch: Batch): string[] {
    if (!this.needsSnapshot && !batch.startedOver) return batch.changes ? [batch.changes] : [];
    const snapshot = batch.snapshot(this.rightsChanged);
    this.needsSnapshot = this.rightsChanged = false;
    this.open?.controller.forgetWhatWasSent();
    this.detailDueAt = 0;
    return [snapshot];
  }

  private details(moment: Moment, realNow: number): string[] {
    if (!this.open || realNow < this.detailDueAt) return [];
    this.detailDueAt = realNow + detailIntervalMs;
    return this.open.controller.updates(moment).map((message) => JSON.stringify(message));
  }
}
