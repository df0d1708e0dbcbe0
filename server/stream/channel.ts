import type { ControllerKey } from '../../lib/observations/key';
import type { Feed, Moment } from '../feed/feed';
import { reportOf } from '../feed/report';
import type { Batch } from './batch';
import { ChangeTracker, type Row } from './change-tracker';
import { detailIntervalMs } from './open-controller';
import { SharedDetail } from './shared-detail';
import { withFields } from './version';
import type { Viewer } from './viewer';

interface Built {
  detail: SharedDetail;
  moment: Moment;
  row: Row | undefined;
  at: number;
}

/** The viewers who share one feed: those with equal rights on a live cluster, or one viewer of a recording. */
export class Channel {
  readonly viewers = new Set<Viewer>();
  private readonly tracker = new ChangeTracker();
  private readonly details = new Map<string, Built>();
  private model: Moment['model'] | null = null;
  private listOnly = false;

  constructor(private readonly feed: Feed) {}

  nextBatch(realNow: number, hasTakenLong: () => boolean): Batch {
    const moment = this.feed.current();
    const { controllers, ...head } = reportOf(moment);
    const { rows } = this.tracker;
    const sourceText = JSON.stringify(moment.source);
    const changed = this.tracker.update(controllers);
    const startedOver = moment.model !== this.model;
    this.model = moment.model;
    this.listOnly = !this.listOnly && hasTakenLong();
    for (const [id, { at }] of this.details) if (realNow - at > 2 * detailIntervalMs) this.details.delete(id);
    let list: string | undefined;
    return {
      moment,
      realNow,
      startedOver,
      listOnly: this.listOnly,
      rows,
      changed,
      sourceText,
      snapshot: (rightsChanged) =>
        withFields(
          { type: 'snapshot', ...head, ...(rightsChanged && { rightsChanged }) },
          { controllers: (list ??= `[${controllers.map(({ key }) => rows.get(key)?.version.text).join()}]`) },
        ),
      detail: (key, attempt, fresh) => this.detail(moment, realNow, key, attempt, fresh),
    };
  }

  /** A change of the controller's entry is a sure sign that its detail has changed. */
  private detail(
    moment: Moment,
    at: number,
    key: ControllerKey,
    attempt: string | null,
    fresh: boolean,
  ): SharedDetail {
    const id = JSON.stringify([key, attempt]);
    const built = this.details.get(id);
    const row = this.tracker.rows.get(key);
    if (built?.moment === moment) return built.detail;
    if (built && !fresh && built.row === row && at - built.at < detailIntervalMs) return built.detail;
    const detail = new SharedDetail(moment, key, attempt, built?.detail);
    this.details.set(id, { detail, moment, row, at });
    return detail;
  }
}
