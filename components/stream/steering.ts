import type { PlaybackRequest, ServerMessage } from '../../lib/stream/messages';
import type { SourceStatus } from '../../lib/view/source';
import type { Send } from './connection';
import type { StreamState } from './state';

/** Asks for moments, one at a time, so that a drag costs no more than the server can answer. */
export class Steering {
  private unanswered: PlaybackRequest | null = null;
  private next: PlaybackRequest | null = null;
  /** A `new` socket has sent no snapshot yet. A `returning` one was sent to where the page belongs. */
  private socket: 'new' | 'returning' | 'placed' = 'new';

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
    if (this.unanswered === null && this.socket !== 'new') this.sendNext();
  }

  opened(): void {
    this.socket = 'new';
  }

  /** False for a message about the opening moment, where a new socket starts before it is sent elsewhere. */
  admits(message: ServerMessage, state: StreamState): boolean {
    if (message.type !== 'snapshot') return this.socket === 'placed';
    if (this.socket === 'new') {
      const place = this.placeIn(message.source, state);
      this.unanswered = this.next = null;
      this.socket = place ? 'returning' : 'placed';
      if (place) this.request(place);
      return !place;
    }
    this.socket = 'placed';
    this.sendNext();
    return true;
  }

  /** Where a new socket belongs: where the last one was, or else at the moment that the page was opened for. */
  private placeIn({ recording }: SourceStatus, { source, heard }: StreamState): PlaybackRequest | null {
    if (!heard || !source) {
      const at = this.firstMoment();
      return at === null ? null : { at, speed: 0 };
    }
    if (recording?.startsAt !== source.recording?.startsAt) return null;
    const playback = source.recording ?? source.past;
    const place = { ...(playback && { at: heard.serverAt, speed: playback.speed }), ...this.wanted };
    return place.at == null ? null : place;
  }

  private sendNext(): void {
    this.unanswered = this.next;
    this.next = null;
    if (this.unanswered) this.send({ type: 'playback', ...this.unanswered });
  }
}
