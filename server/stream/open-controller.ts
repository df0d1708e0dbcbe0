import type { ControllerKey } from '../../lib/observations/key';
import type { Batch } from './batch';
import type { Pace } from './pace';
import type { SharedDetail } from './shared-detail';
import { withFields, type Version } from './version';

/** Between whole details, and between looks at a detail or log that gave no sign of a change. */
export const detailIntervalMs = 500;
const patchIntervalMs = 100;
/** How many lines a browser may hold beyond those that the model still keeps. */
const spareLines = 2000;

/** The controller that one browser has open, and how much of it that browser has been sent. */
export class DetailSubscription {
  private sentDetail: { version: Version; focus: string | null; at: number; news: string } | null = null;
  private sentLog: { attempt: string; lastNumber: number; lines: number; at: number } | null = null;

  constructor(
    readonly key: ControllerKey,
    readonly attempt: string | null,
  ) {}

  /** The next update sends everything again. */
  forgetWhatWasSent(): void {
    this.sentDetail = null;
    this.sentLog = null;
  }

  updates(batch: Batch, viewersPace: Pace | null, patches: boolean): string[] {
    const { realNow } = batch;
    const isAnswer = this.sentDetail === null;
    // A page must not go on showing an old verdict as live, whether the list was slow or a detail is paid off.
    const isNews = this.sentDetail?.news !== this.newsIn(batch);
    if (batch.listOnly && !isNews) return [];
    // Someone is waiting for the first answer.
    const pace = isAnswer ? null : viewersPace;
    const shared = (): SharedDetail => batch.detail(this.key, this.attempt, isAnswer);
    const texts: string[] = [];

    const detailAge = realNow - (this.sentDetail?.at ?? -Infinity);
    const mayGo = isNews || pace?.allows('detail') !== false;
    if (detailAge >= (patches ? patchIntervalMs : detailIntervalMs) && mayGo) {
      const text = this.detailUpdate(batch, shared(), patches);
      if (text !== null) texts.push(text);
      pace?.spend('detail', text ?? '');
    }

    const focus = this.sentDetail?.focus ?? null;
    if (focus === null) this.sentLog = null;
    const logAge = this.sentLog?.attempt === focus ? realNow - this.sentLog.at : Infinity;
    if (focus !== null && logAge >= detailIntervalMs && pace?.allows('log') !== false) {
      const text = shared().focus === focus ? this.logUpdate(batch, shared(), focus) : null;
      if (text !== null) texts.push(text);
      pace?.spend('log', text ?? '');
    }
    return texts;
  }

  private newsIn({ rows, moment }: Batch): string {
    return `${rows.get(this.key)?.entry.verdict} ${moment.source.connection}`;
  }

  private detailUpdate(batch: Batch, { version, focus }: SharedDetail, patches: boolean): string | null {
    const earlier = this.sentDetail?.version;
    if (earlier?.text === version.text) return null;
    this.sentDetail = { version, focus, at: batch.realNow, news: this.newsIn(batch) };
    const head = { now: batch.moment.now, key: this.key };
    const patch = patches && earlier ? version.patchFrom(earlier) : null;
    return patch === null
      ? withFields({ type: 'detail', ...head }, { detail: version.text })
      : withFields({ type: 'detail-patch', ...head }, { patch });
  }

  private logUpdate({ moment, realNow }: Batch, shared: SharedDetail, attempt: string): string | null {
    const kept = shared.log();
    const lastNumber = kept.at(-1)?.number ?? 0;
    const sent = this.sentLog;
    const continues =
      sent?.attempt === attempt && sent.lastNumber <= lastNumber && sent.lines <= kept.length + spareLines;
    const { text, count } = shared.linesAfter(continues ? sent.lastNumber : -Infinity);
    this.sentLog = { attempt, lastNumber, lines: (continues ? sent.lines : 0) + count, at: realNow };

    if (continues && count === 0) return null;
    const head = { type: 'log', now: moment.now, key: this.key, attempt, reset: !continues };
    return withFields(head, { lines: text });
  }
}
