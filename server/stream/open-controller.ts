import type { ControllerKey } from '../../lib/observations/facts';
import type { ServerMessage } from '../../lib/stream/messages';
import type { Moment } from '../feed/feed';

/** How many lines a browser may hold beyond those that the board still keeps. */
const spareLines = 2000;

/** The controller that one browser has open, and how much of it that browser has been sent. */
export class OpenController {
  private sentDetail: string | null = null;
  private sentLog: { attempt: string; lastNumber: number; lines: number } | null = null;

  constructor(
    readonly key: ControllerKey,
    private readonly attempt: string | null,
  ) {}

  /** The next update sends everything again. */
  forgetWhatWasSent(): void {
    this.sentDetail = null;
    this.sentLog = null;
  }

  updates(moment: Moment): ServerMessage[] {
    const { board, now } = moment;
    const detail = board.detail(this.key, this.attempt, now);
    const text = JSON.stringify(detail);
    const changed = text !== this.sentDetail;
    this.sentDetail = text;
    if (!detail?.focus) this.sentLog = null;

    const log = detail?.focus ? this.logUpdate(moment, detail.focus.id) : null;
    const messages: ServerMessage[] = changed ? [{ type: 'detail', now, key: this.key, detail }] : [];
    return log ? [...messages, log] : messages;
  }

  private logUpdate({ board, now }: Moment, attempt: string): ServerMessage | null {
    const kept = board.log(this.key, attempt);
    const lastNumber = kept.at(-1)?.number ?? 0;
    const sent = this.sentLog;
    const continues =
      sent?.attempt === attempt && sent.lastNumber <= lastNumber && sent.lines <= kept.length + spareLines;
    const lines = continues ? kept.filter((line) => line.number > sent.lastNumber) : kept;
    this.sentLog = { attempt, lastNumber, lines: (continues ? sent.lines : 0) + lines.length };

    if (continues && lines.length === 0) return null;
    return { type: 'log', now, key: this.key, attempt, reset: !continues, lines };
  }
}
