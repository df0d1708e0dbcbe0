import type { ControllerKey } from '../../lib/observations/key';
import type { ClusterModel } from '../../lib/present/cluster-model';
import type { PlaybackRequest } from '../../lib/stream/messages';
import type { SourceStatus } from '../../lib/view/source';
import type { Recording } from '../recording/format';

/** What is known at one time. */
export interface Moment {
  /** A different model than before means that the feed has started over. */
  model: Pick<ClusterModel, 'entries' | 'detail' | 'outline' | 'log'>;
  now: number;
  source: SourceStatus;
}

/** A model and its clock, filled by a live cluster or by a recording. */
export interface Feed {
  current(): Moment;
  /** Says that someone is looking at the controller, until the returned function is called. */
  holdOpen(key: ControllerKey, attempt?: string | null): () => void;
  /** What is known of these controllers, as a recording. */
  record?(wanted: (key: ControllerKey) => boolean): Recording;
  /** Recordings only: a feed for one viewer alone, at the opening moment. */
  fork?(): Feed;
  /** Recordings only. It costs nothing until the feed is next read. */
  steer?(request: PlaybackRequest): void;
}
