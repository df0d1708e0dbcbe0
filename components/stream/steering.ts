import type { PlaybackRequest, ServerMessage } from '../../lib/stream/messages';
import type { Send } from './connection';
import type { StreamState } from './state';

/** Asks for positions in a recording, one at a time, so that a drag costs no more than the server can answer. */
export class Steering {
  private unanswered: PlaybackRequest | null = null;
  private next: PlaybackRequest | null = null;
  private returning = false;

  constructor(private readonly send: Send) {}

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

  /** False for a message about the opening moment, where a new socket starts before it is sent back. */
  admits(message: ServerMessage, { link, source, heard }: StreamState): boolean {
    if (message.type !== 'snapshot') return !this.returning;
    if (link === 'lost' && !this.returning) {
      const [before, after] = [source?.recording, message.source.recording];
      const { wanted } = this;
      this.unanswered = this.next = null;
      if (!heard || !before || before.startsAt !== after?.startsAt) return true;
      this.returning = true;
      this.request({ at: heard.serverAt, speed: before.speed, ...wanted });
      return false;
    }
    this.returning = false;
    this.sendNext();
    return true;
  }

  private sendNext(): void {
    this.unanswered = this.next;
    this.next = null;
    if (this.unanswered) this.send({ type: 'playback', ...this.unanswered });
  }
}
