import { Board } from '../../lib/board/board';
import type { Recording } from '../recording/format';
import type { Feed, Moment } from './feed';

/**
 * Plays a recording on its own clock, from its opening moment. The demo starts again at its end; any
 * other recording stands still there. It catches up when it is read, so an unwatched one costs nothing.
 */
export class Player implements Feed {
  private board = new Board();
  private applied = 0;
  private position: number;
  private speed = 1;
  private lastRead: number;

  constructor(
    private readonly recording: Recording,
    private readonly demo: boolean,
    private readonly realClock: () => number = () => performance.now(),
  ) {
    this.position = recording.header.opensAt;
    this.lastRead = realClock();
  }

  /** Goes to a time, and on from there at `speed` recorded seconds a second. */
  seek(time: number, speed: number = this.speed): void {
    const { startsAt, endsAt } = this.recording.header;
    const target = Math.min(Math.max(time, startsAt), endsAt);
    // A board cannot forget, so going back takes a new one.
    if (target < this.position) {
      this.board = new Board();
      this.applied = 0;
    }
    this.position = target;
    this.speed = speed;
    this.lastRead = this.realClock();
  }

  current(): Moment {
    this.advance();
    this.applyDueObservations();
    const { startsAt, endsAt } = this.recording.header;
    const recording = { demo: this.demo, startsAt, endsAt, speed: this.speed };
    return {
      board: this.board,
      now: Math.floor(this.position),
      source: { ...this.board.status(), recording },
    };
  }

  /** Looking closer cannot add readings to a recording. */
  holdOpen(): () => void {
    return () => undefined;
  }

  private advance(): void {
    const { opensAt, endsAt } = this.recording.header;
    const next = this.position + (this.realClock() - this.lastRead) * this.speed;
    if (next <= endsAt) this.seek(next);
    else if (this.demo) this.seek(opensAt);
    else this.seek(endsAt, 0);
  }

  private applyDueObservations(): void {
    const { observations } = this.recording;
    let next = observations[this.applied];
    while (next && next.at <= this.position) {
      this.applied += 1;
      this.board.apply(next);
      next = observations[this.applied];
    }
  }
}
