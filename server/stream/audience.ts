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
  join(outlet: Outlet, feed: Feed = this.feed): Viewer {
    const viewer = new Viewer(outlet, feed.fork?.() ?? feed);
    this.seat(viewer);
    return viewer;
  }

  /** For a viewer whose rights may have changed. */
  move(viewer: Viewer, feed: Feed): void {
    if (feed === viewer.feed) return;
    this.unseat(viewer);
    viewer.switchTo(feed);
    this.seat(viewer);
  }

  leave(viewer: Viewer): void {
    viewer.handle({ type: 'close' });
    this.unseat(viewer);
  }

  /** True if it left open pages for the next batch. */
  sendBatch(realNow: number, hasTakenLong: () => boolean = () => false): boolean {
    let listOnly = false;
    for (const channel of this.channels.values()) {
      this.guarded(() => {
        const batch = channel.nextBatch(realNow, hasTakenLong);
        for (const viewer of channel.viewers) this.guarded(() => viewer.deliver(batch));
        listOnly ||= batch.listOnly;
      });
    }
    return listOnly;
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
