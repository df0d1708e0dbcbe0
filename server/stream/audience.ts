import type { Feed } from '../feed/feed';
import { Channel } from './channel';
import { Viewer, type Outlet } from './viewer';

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
  join(outlet: Outlet): Viewer {
    const feed = this.feed.fork?.() ?? this.feed;
    const channel = this.channels.get(feed) ?? new Channel(feed);
    const viewer = new Viewer(outlet, feed);
    channel.viewers.add(viewer);
    this.channels.set(feed, channel);
    return viewer;
  }

  leave(viewer: Viewer): void {
    viewer.handle({ type: 'close' });
    const viewers = this.channels.get(viewer.feed)?.viewers;
    viewers?.delete(viewer);
    if (viewers?.size === 0) this.channels.delete(viewer.feed);
  }

  sendBatch(realNow: number): void {
    for (const channel of this.channels.values()) {
      this.guarded(() => {
        const batch = channel.nextBatch();
        for (const viewer of channel.viewers) this.guarded(() => viewer.deliver(batch, realNow));
      });
    }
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
