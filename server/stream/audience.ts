import type { ServerMessage } from '../../lib/stream/messages';
import type { Feed, Moment } from '../feed/feed';
import { reportOf } from '../feed/report';
import { ChangeTracker } from './change-tracker';
import { Viewer, type Batch, type Outlet } from './viewer';

/** Everyone who watches one feed. It has no sockets or timers of its own. */
export class Audience {
  private readonly viewers = new Set<Viewer>();
  private readonly tracker = new ChangeTracker();
  private board: Moment['board'] | null = null;

  constructor(
    private readonly feed: Feed,
    private readonly onError: (error: unknown) => void,
  ) {}

  get size(): number {
    return this.viewers.size;
  }

  /** The viewer gets its snapshot with the next batch. */
  join(outlet: Outlet): Viewer {
    const viewer = new Viewer(outlet, this.feed);
    this.viewers.add(viewer);
    return viewer;
  }

  leave(viewer: Viewer): void {
    viewer.handle({ type: 'close' });
    this.viewers.delete(viewer);
  }

  sendBatch(realNow: number): void {
    if (this.viewers.size === 0) return;
    this.guarded(() => {
      const batch = this.nextBatch();
      for (const viewer of this.viewers) this.guarded(() => viewer.deliver(batch, realNow));
    });
  }

  private nextBatch(): Batch {
    const moment = this.feed.current();
    const report = reportOf(moment);
    const changes = this.tracker.changesIn(report);
    const startedOver = moment.board !== this.board;
    this.board = moment.board;
    let snapshot: string | undefined;
    return {
      moment,
      startedOver,
      changes: changes && !startedOver ? JSON.stringify(changes) : null,
      snapshot: () => (snapshot ??= JSON.stringify({ type: 'snapshot', ...report } satisfies ServerMessage)),
    };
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
