import type { ControllerKey } from '../../lib/observations/key';
import type { Moment } from '../feed/feed';
import type { Row } from './change-tracker';
import type { SharedDetail } from './shared-detail';

/** One round of sending. What it holds is built and serialised once for all viewers of a feed. */
export interface Batch {
  moment: Moment;
  /** Real time, even while a recording stands still. */
  realNow: number;
  startedOver: boolean;
  /** Reading the list took long, so routine updates of open pages wait for the next batch. Never twice in a row. */
  listOnly: boolean;
  rows: ReadonlyMap<ControllerKey, Row>;
  /** Since the last batch, including those that went. */
  changed: ControllerKey[];
  sourceText: string;
  snapshot(rightsChanged: boolean): string;
  /** Unless `fresh`, it may be from an earlier batch. */
  detail(key: ControllerKey, attempt: string | null, fresh: boolean): SharedDetail;
}
