import type { ServerMessage } from '../../lib/stream/messages';
import type { Feed, Moment } from '../feed/feed';
import { reportOf } from '../feed/report';
import { ChangeTracker } from './change-tracker';
import type { Batch, Viewer } from './viewer';

/** The viewers who share one feed: those with equal rights on a live cluster, or one viewer of a recording. */
export class Channel {
  readonly viewers = new Set<Viewer>();
  private readonly tracker = new ChangeTracker();
  private board: Moment['board'] | null = null;

  constructor(private readonly feed: Feed) {}

  nextBatch(): Batch {
    const moment = this.feed.current();
    const report = reportOf(moment);
    const changes = this.tracker.changesIn(report);
    const startedOver = moment.board !== this.board;
    this.board = moment.board;
    const whole = { type: 'snapshot', ...report } satisfies ServerMessage;
    let snapshot: string | undefined;
    return {
      moment,
      startedOver,
      changes: changes && !startedOver ? JSON.stringify(changes) : null,
      snapshot: (rightsChanged) =>
        rightsChanged ? JSON.stringify({ ...whole, rightsChanged }) : (snapshot ??= JSON.stringify(whole)),
    };
  }
}
