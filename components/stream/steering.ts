import type { PlaybackRequest, ServerMessage } from '../../lib/stream/messages';
import type { Playback } from '../../lib/view/source';
import type { Send } from './connection';
import type { StreamState } from './state';

/** Asks for positions in a recording, one at a time, so that a drag costs no more than the server can answer. */
export class Steering {
  private unanswered: PlaybackRequest | null = null;
  private next: PlaybackRequest | null = null;
  private returning = false;

  constructor(
    private readonly send: Send,
    private readonly firstMoment: () => number | null,
  ) {}

  /** What the viewer asked for and has not got yet. */
  get wanted(): PlaybackRequest {
    return { ...this.unanswered, ...this.next };
  }

  request(request: PlaybackRequest): void {
    this.next = { ...this.next, ...request };
    if (this.unanswered === null) this.sendNext();
  }

  lost(): void {
    this.returning = false;
  }

  /** False for a message about the opening moment, where a new socket starts before it is sent elsewhere. */
  admits(message: ServerMessage, state: StreamState): boolean {
    if (message.type !== 'snapshot') return !this.returning;
    if (state.link !== 'open' && !this.returning) {
      const place = message.source.recording && this.placeIn(message.source.recording, state);
      this.unanswered = this.next = null;
      if (!place) return true;
      this.returning = true;
      this.request(place);
      return false;
    }
    this.returning = false;
    this.sendNext();
    return true;
  }

  /** Where a new socket belongs: where the last one was, or else at the moment that the page was opened for. */
  private placeIn({ startsAt }: Playback, { source, heard }: StreamState): PlaybackRequest | null {
    if (heard && source?.recording?.startsAt === startsAt)
      return { at: heard.serverAt, speed: source.recording.speed, ...this.wanted };
    const at = heard ? null : this.firstMoment();
    return at === null ? null : { at, speed: 0 };
  }

  private sendNext(): void {
    this.unanswered = this.next;
    this.next = null;
    if (this.unanswered) this.send({ type: 'playback', ...this.unanswered });
  }
}
