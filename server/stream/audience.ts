import type { Feed } from '../feed/feed';
import { Channel } from './channel';
import { Viewer, type Outlet } from './viewer';
import type { ClientMessage } from '../../lib/stream/messages';
import { Rewind } from '../feed/rewind';

/** Everyone who watches one feed. It has no sockets or timers of its own. */
export class Audience {
  private readonly channels = new Map<Feed, Channel>();

  constructor(
    private readonly feed: Feed,
    private readonly onError: (error: unknown) => void,
  ) {}

  get size(): number {
    return [...this.channels.values()].reduce((sum, channel) => sum + channel.viewers.size, 0);
  }

  /** The viewer gets its snapshot with the next batch. */
  join(outlet: Outlet, feed: Feed = this.feed): Viewer {
    const viewer = new Viewer(outlet, feed.fork?.() ?? feed);
    this.seat(viewer);
    return viewer;
  }

  /** For a viewer whose rights may have changed. */
  move(viewer: Viewer, feed: Feed): void {
    const rewind = viewer.feed instanceof Rewind ? viewer.feed : null;
    if (feed === (rewind?.live ?? viewer.feed)) return;
    this.reseat(viewer, rewind && feed.past ? new Rewind(feed, feed.past, rewind.place) : feed, true);
  }

  /** A viewer of a live cluster's past leaves the others, and has a feed of its own. */
  handle(viewer: Viewer, message: ClientMessage): void {
    const { feed } = viewer;
    if (message.type === 'playback' && message.at !== undefined) {
      const { at, speed } = message;
      if (feed instanceof Rewind && at === null) return this.reseat(viewer, feed.live, false);
      if (!feed.steer && feed.past && at !== null)
        return this.reseat(viewer, new Rewind(feed, feed.past, { at: Math.max(at, 0), speed }), false);
    }
    viewer.handle(message);
  }

  leave(viewer: Viewer): void {
    viewer.handle({ type: 'close' });
    this.unseat(viewer);
  }

  /** True if it left open pages for the next batch. */
  sendBatch(realNow: number, hasTakenLong: () => boolean = () => false): boolean {
    let listOnly = false;
    const { size } = this;
    for (const [feed, { viewers }] of this.channels) {
      if (!(feed instanceof Rewind) || feed.place.at < Date.now()) continue;
      for (const viewer of viewers) this.reseat(viewer, feed.live, false);
    }
    for (const channel of this.channels.values()) {
      this.guarded(() => {
        const batch = channel.nextBatch(realNow, hasTakenLong);
        for (const viewer of channel.viewers) this.guarded(() => viewer.deliver(batch, size));
        listOnly ||= batch.listOnly;
      });
    }
    return listOnly;
  }

  private reseat(viewer: Viewer, feed: Feed, rightsChanged: boolean): void {
    this.unseat(viewer);
    viewer.switchTo(feed, rightsChanged);
    this.seat(viewer);
  }

  private seat(viewer: Viewer): void {
    const channel = this.channels.get(viewer.feed) ?? new Channel(viewer.feed);
    channel.viewers.add(viewer);
    this.channels.set(viewer.feed, channel);
  }

  private unseat(viewer: Viewer): void {
    const viewers = this.channels.get(viewer.feed)?.viewers;
    viewers?.delete(viewer);
    if (viewers?.size === 0) this.channels.delete(viewer.feed);
  }

  /** One controller that cannot be drawn must not end the stream for everyone. */
  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.onError(error);
    }
  }
}
