import { ClusterModel } from '../../lib/present/cluster-model';
import type { PlaybackRequest } from '../../lib/stream/messages';
import type { Recording } from '../recording/format';
import type { Feed, Moment } from './feed';
import type { Past } from './past';
import { RecordedPast } from './recorded-past';

/**
 * Plays a recording on its own clock, from its opening moment. The demo starts again at its end; any
 * other recording stands still there. It catches up when it is read, so an unwatched one costs nothing.
 */
export class Player implements Feed {
  private model = new ClusterModel();
  private applied = 0;
  /** The position at which the model was last read. */
  private modelAt = -Infinity;
  private position: number;
  private speed = 1;
  private lastRead: number;
  readonly past: Past;

  constructor(
    private readonly recording: Recording,
    private readonly demo: boolean,
    private readonly realClock: () => number = () => performance.now(),
  ) {
    this.position = recording.header.opensAt;
    this.lastRead = realClock();
    this.past = new RecordedPast(recording, (at) => {
      const paused = this.fork();
      paused.seek(at, 0);
      return paused.current();
    });
  }

  fork(): Player {
    return new Player(this.recording, this.demo, this.realClock);
  }

  steer({ at, speed }: PlaybackRequest): void {
    this.advance();
    this.seek(at ?? this.position, speed ?? this.speed);
  }

  /** Goes to a time, and on from there at `speed` recorded seconds a second. */
  seek(time: number, speed: number = this.speed): void {
    const { startsAt, endsAt } = this.recording.header;
    this.position = Math.min(Math.max(time, startsAt), endsAt);
    this.speed = speed;
    this.lastRead = this.realClock();
  }

  current(): Moment {
    this.advance();
    this.applyDueObservations();
    const { startsAt, endsAt } = this.recording.header;
    const recording = { demo: this.demo, startsAt, endsAt, speed: this.speed };
    return {
      model: this.model,
      now: Math.floor(this.position),
      source: { ...this.model.status(), recording },
    };
  }

  /** Looking closer cannot add readings to a recording. */
  holdOpen(): () => void {
    return () => undefined;
  }

  private advance(): void {
    const { opensAt, endsAt } = this.recording.header;
    const realNow = this.realClock();
    this.position += (realNow - this.lastRead) * this.speed;
    this.lastRead = realNow;
    if (this.position <= endsAt) return;
    this.position = this.demo ? opensAt : endsAt;
    if (!this.demo) this.speed = 0;
  }

  private applyDueObservations(): void {
    // A model cannot forget, so going back takes a new one.
    if (this.position < this.modelAt) {
      this.model = new ClusterModel();
      this.applied = 0;
    }
    this.modelAt = this.position;
    const { observations } = this.recording;
    let next = observations[this.applied];
    while (next && next.at <= this.position) {
      this.applied += 1;
      this.model.apply(next);
      next = observations[this.applied];
    }
  }
}
