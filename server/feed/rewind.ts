import type { ControllerKey } from '../../lib/observations/key';
import type { PlaybackRequest } from '../../lib/stream/messages';
import type { ControllerEntry } from '../../lib/view/entry';
import type { PastStatus } from '../../lib/view/source';
import { isDeepStrictEqual } from 'node:util';
import { reasonOf } from '../system/errors';
import type { Feed, Moment } from './feed';
import type { MomentQuery, Past, PastMoment } from './past';

/** While it plays. */
const refreshMs = 500;
/** The end of the past moves in steps, since each one is a message. */
const endStepMs = 5000;

/** One viewer's look into a live cluster's history. It asks for what it lacks whenever it is read. */
export class Rewind implements Feed {
  private position: number;
  private speed: number;
  private movedAt = performance.now();
  private open: MomentQuery['open'] = null;
  private answer: (PastMoment & Pick<MomentQuery, 'open'>) | null = null;
  private answeredAt = 0;
  private isAsking = false;
  private model = this.freshModel();

  constructor(
    readonly live: Feed,
    readonly past: Past,
    { at, speed = 0 }: { at: number; speed?: number },
  ) {
    this.position = at;
    this.speed = speed;
  }

  get place(): { at: number; speed: number } {
    return { at: this.position + (performance.now() - this.movedAt) * this.speed, speed: this.speed };
  }

  steer({ at, speed }: PlaybackRequest): void {
    this.position = Math.max(at ?? this.place.at, 0);
    this.speed = speed ?? this.speed;
    this.movedAt = performance.now();
    this.answer = null;
    this.model = this.freshModel();
  }

  holdOpen(key: ControllerKey, attempt: string | null = null): () => void {
    this.open = { key, attempt };
    return () => void (this.open = null);
  }

  current(): Moment {
    const { answer, speed, open } = this;
    const now = Math.floor(this.place.at);
    const lacksDetail = open !== null && answer?.open !== open;
    if (!answer || lacksDetail || (speed > 0 && performance.now() - this.answeredAt >= refreshMs))
      void this.ask(now);
    const { source } = answer ?? this.live.current();
    const endsAt = Math.max(now, Math.floor(Date.now() / endStepMs) * endStepMs);
    const past: PastStatus = { startsAt: now, missing: null, ...source.past, endsAt, speed };
    return {
      model: this.model,
      now,
      source: { ...source, past },
      isLoading: (key) => !answer || (key !== null && lacksDetail),
    };
  }

  private async ask(at: number): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    const { model, open } = this;
    const answer = await Promise.resolve()
      .then(() => this.past.moment({ at, list: true, open }))
      .catch((error) => this.unreadable(at, error));
    this.isAsking = false;
    if (model !== this.model) return;
    // The stream takes the same object for an entry that has not changed.
    const earlier = new Map(this.answer?.controllers.map((entry) => [entry.key, entry]));
    const controllers = answer.controllers.map((entry): ControllerEntry => {
      const same = earlier.get(entry.key);
      return same && isDeepStrictEqual(same, entry) ? same : entry;
    });
    this.answer = { ...answer, controllers, open };
    this.answeredAt = performance.now();
  }

  private unreadable(at: number, error: unknown): PastMoment {
    const text = `The history cannot be read: ${reasonOf(error)}.`;
    const past: PastStatus = {
      startsAt: at,
      endsAt: at,
      speed: 0,
      missing: { why: 'unreadable', text, from: at, to: at },
    };
    const source = { ...this.live.current().source, blindSpots: [], past };
    return { now: at, source, controllers: [], detail: null, log: [] };
  }

  private freshModel(): Moment['model'] {
    return {
      entries: () => this.answer?.controllers ?? [],
      detail: () => this.answer?.detail ?? null,
      outline: () => null,
      log: () => this.answer?.log ?? [],
    };
  }
}
