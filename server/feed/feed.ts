import type { ControllerKey } from '../../lib/observations/key';
import type { ClusterModel } from '../../lib/present/cluster-model';
import type { PlaybackRequest } from '../../lib/stream/messages';
import type { SourceStatus } from '../../lib/view/source';
import type { Past } from './past';

/** What is known at one time. */
export interface Moment {
  /** A different model than before means that the feed has started over. */
  model: Pick<ClusterModel, 'entries' | 'detail' | 'outline' | 'log'>;
  now: number;
  source: SourceStatus;
  /** The answer is still being read from the history: that about one controller, or with null, all of it. */
  isLoading?: (key: ControllerKey | null) => boolean;
}

/** A model and its clock, filled by a live cluster or by a recording. */
export interface Feed {
  readonly past?: Past;
  current(): Moment;
  /** Says that someone is looking at the controller, until the returned function is called. */
  holdOpen(key: ControllerKey, attempt?: string | null): () => void;
  /** Resolves once the model has the controller's earlier runs. */
  recall?(key: ControllerKey): Promise<void>;
  /** Recordings only: a feed for one viewer alone, at the opening moment. */
  fork?(): Feed;
  /** Not for the present. It costs nothing until the feed is next read. */
  steer?(request: PlaybackRequest): void;
}
