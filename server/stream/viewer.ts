import { heartbeatMs, type ClientMessage, type ServerMessage } from '../../lib/stream/messages';
import type { Feed } from '../feed/feed';
import type { Batch } from './batch';
import { DetailSubscription } from './open-controller';
import { Overview } from './overview';
import { Pace } from './pace';

/** The sending half of a socket. */
export interface Outlet {
  send(text: string): void;
  readonly bufferedAmount: number;
}

export const maxBufferedBytes = 2 ** 20;
/** Half of what is promised, so that a busy moment cannot break the promise. */
const quietMs = heartbeatMs / 2;

/** One browser. */
export class Viewer {
  /** Null while it needs a snapshot. */
  private overview: Overview | null = null;
  private readonly pace = new Pace();
  private acceptsPatches = false;
  private rightsChanged = false;
  private open: { controller: DetailSubscription; release: () => void } | null = null;
  private lastSentAt = 0;

  constructor(
    private readonly outlet: Outlet,
    public feed: Feed,
  ) {}

  /** Starts over with what other rights, or another time, show. */
  switchTo(feed: Feed, rightsChanged: boolean): void {
    this.feed = feed;
    this.overview = null;
    this.rightsChanged ||= rightsChanged;
    if (!this.open) return;
    this.open.release();
    this.open.release = feed.holdOpen(this.open.controller.key, this.open.controller.attempt);
  }

  /** What was asked for goes out with the next batch. */
  handle(message: ClientMessage): void {
    if (message.type === 'accept-patches') {
      this.acceptsPatches = true;
      return;
    }
    if (message.type === 'playback') {
      if (!this.feed.steer && message.at !== null) return;
      this.feed.steer?.(message);
      this.overview = null;
      return;
    }
    this.open?.release();
    this.open = null;
    if (message.type === 'close') return;
    const controller = new DetailSubscription(message.key, message.attempt);
    this.open = { controller, release: this.feed.holdOpen(message.key, message.attempt) };
  }

  deliver(batch: Batch, viewers: number): void {
    const { realNow, moment } = batch;
    // A browser that has stopped reading gets nothing more, and a fresh start if it comes back.
    if (this.outlet.bufferedAmount > maxBufferedBytes) {
      this.overview = null;
      return;
    }
    this.pace.advanceTo(realNow, viewers);
    // A recording, like the past, plays as fast as its viewer chooses.
    const pace = moment.source.recording || moment.source.past ? null : this.pace;
    const { open } = this;
    // Sent first, so that a detail which cannot be drawn does not take it along.
    if (!moment.isLoading?.(null)) this.send(this.list(batch, pace), realNow);
    if (open && !moment.isLoading?.(open.controller.key))
      this.send(open.controller.updates(batch, pace, this.acceptsPatches), realNow);
    if (realNow - this.lastSentAt < quietMs) return;
    this.send([JSON.stringify({ type: 'heartbeat', now: moment.now } satisfies ServerMessage)], realNow);
  }

  private send(texts: string[], realNow: number): void {
    for (const text of texts) this.outlet.send(text);
    if (texts.length > 0) this.lastSentAt = realNow;
  }

  private list(batch: Batch, pace: Pace | null): string[] {
    if (this.overview && !batch.startedOver) {
      const changes = this.overview.update(batch, pace, this.acceptsPatches);
      return changes === null ? [] : [changes];
    }
    const snapshot = batch.snapshot(this.rightsChanged);
    this.overview = new Overview(batch);
    this.rightsChanged = false;
    this.open?.controller.forgetWhatWasSent();
    return [snapshot];
  }
}
