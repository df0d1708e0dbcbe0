import { oneLine } from '../../lib/text/clean';
import { pause } from '../system/deadline';
import { reasonOf } from '../system/errors';
import { HistoryFeed } from './history-feed';
import type { OpenDatabase } from './open';
import type { HistoryScope } from './scope';
import { ThreadedReader } from './threaded-reader';

export interface WriterOptions extends HistoryScope {
  /** Null when there is no folder to keep it in. */
  path: string | null;
  warn: (message: string) => void;
}

const intervals = { tick: 250, incidents: 1000, heartbeat: 5000, reopen: 2000, retry: 10_000, tidy: 10_000 };

/** A small database is upgraded before whyz listens, and a larger one while it serves. */
const upgradePatienceMs = 1000;

/** Writes block, so a backlog is written in parts, between which everything else gets its turn. */
export const changesPerWrite = 250;

const spots = {
  unsaved: {
    id: 'history-unsaved',
    hides: 'What whyz sees now is lost if it stops before it can save again, which it keeps trying.',
    remedy: { text: 'Put that right, or start whyz with another --data-dir.' },
  },
  upgrading: {
    id: 'history-upgrading',
    hides: 'All that is from before whyz started, until that is done.',
    remedy: null,
  },
  lost: { id: 'history-lost', hides: 'Earlier attempts may be missing.', remedy: null },
};

/** Writes a feed's journal to its database. Whatever goes wrong there is a warning, and the feed goes on. */
export class HistoryWriter {
  readonly feed: HistoryFeed;
  /** Null until the feed has taken it over. */
  database: OpenDatabase | null = null;
  private readonly reader: ThreadedReader;
  private readonly closing = new AbortController();
  private readonly timer: NodeJS.Timeout;
  private readonly doneAt = { write: -Infinity, incidents: -Infinity, tidy: Date.now() };
  private working: Promise<void> = Promise.resolve();
  private nextPart: NodeJS.Immediate | undefined;
  private failing = false;

  private constructor(private readonly options: WriterOptions) {
    const { cluster, namespaces, kubeContext } = options;
    const scope = { cluster, namespaces, kubeContext };
    this.reader = new ThreadedReader(scope, () => ({
      recorder: this.feed.recorder,
      path: this.database?.path ?? null,
      lacks: this.database
        ? null
        : 'The stored history is not open, so this has only what whyz has seen since it started.',
      onFailure: (error) => this.noteFailure(error),
    }));
    this.feed = new HistoryFeed(scope, this.reader);
    this.timer = setInterval(() => this.tick(Date.now()), intervals.tick).unref();
  }

  /** Resolves once the first try to open the database has ended, or is known to take long. */
  static async start(options: WriterOptions): Promise<HistoryWriter> {
    const writer = new HistoryWriter(options);
    await new Promise<void>((goOn) => void (writer.working = writer.work(goOn)));
    return writer;
  }

  tick(now: number): void {
    const { recorder } = this.feed;
    const isDue = (job: keyof typeof this.doneAt, everyMs: number): boolean =>
      Math.abs(now - this.doneAt[job]) >= everyMs;
    if (isDue('incidents', intervals.incidents)) {
      this.doneAt.incidents = now;
      this.feed.sleep.check();
      this.guarded(() => recorder.trackIncidents(now));
    }
    if (isDue('tidy', intervals.tidy)) {
      this.doneAt.tidy = now;
      this.guarded(() => recorder.tidy(now));
      this.reader.stopIfIdle();
      this.reportUnread();
    }
    const { hasChanges } = recorder.journal.ledger;
    if (isDue('write', this.failing ? intervals.retry : hasChanges ? 0 : intervals.heartbeat))
      this.write(now);
  }

  async close(): Promise<void> {
    if (this.closing.signal.aborted) return;
    this.closing.abort();
    clearInterval(this.timer);
    const { incidents, journal } = this.feed.recorder;
    this.guarded(() => this.feed.recorder.trackIncidents(Date.now()));
    for (const record of incidents.latest()) journal.ledger.saveIncident(record);
    this.write(Date.now(), Infinity);
    await Promise.all([this.reader.stop(), this.working]);
    this.database?.close();
    this.database = null;
  }

  private async work(goOn: () => void): Promise<void> {
    const { signal } = this.closing;
    while (!this.database && !signal.aborted) {
      const startedAt = performance.now();
      await this.open(goOn).catch((error: unknown) => {
        if (!signal.aborted) this.raise('unsaved', `whyz runs without history: ${reasonOf(error)}`);
      });
      this.feed.ownSpots.delete(spots.upgrading.id);
      goOn();
      if (this.options.path === null) return;
      // An upgrade that fails late must not take all the time that there is.
      if (!this.database) await pause(intervals.reopen + 10 * (performance.now() - startedAt), signal);
    }
    await this.listEarlierIncidents();
  }

  private async open(goOn: () => void): Promise<void> {
    const [{ path }, { signal }] = [this.options, this.closing];
    if (path === null) throw new Error('there is no home folder, and no --data-dir');
    // The driver is native, and a platform that lacks it still gets the live view.
    const database = new (await import('./open')).OpenDatabase(path);
    let slow: NodeJS.Timeout | undefined;
    const onUpgrade = (): void => {
      slow ??= setTimeout(() => {
        this.raise('upgrading', 'The history is being brought up to date for this release');
        goOn();
      }, upgradePatienceMs);
    };
    try {
      await database.load((stored) => this.feed.takeOver(stored, signal), onUpgrade, signal);
    } catch (error) {
      database.close();
      throw error;
    } finally {
      clearTimeout(slow);
    }
    this.database = database;
    if (this.feed.ownSpots.delete(spots.unsaved.id)) this.options.warn('whyz keeps its history again.');
    if (database.loss) this.raise('lost', database.loss);
    this.reportUnread();
  }

  private async listEarlierIncidents(): Promise<void> {
    for (const [key, { part }] of this.feed.journal.catalog.files) {
      if (part.unlistedUntil === undefined || this.closing.signal.aborted) continue;
      const earlier = await this.reader.unlistedIncidents(key).catch(() => null);
      if (earlier) this.guarded(() => this.feed.recorder.addEarlierIncidents(key, earlier));
    }
  }

  private write(now: number, most: number = changesPerWrite): void {
    clearImmediate(this.nextPart);
    if (!this.database) return;
    const { ledger } = this.feed.journal;
    this.doneAt.write = now;
    try {
      ledger.flush(now, most);
      if (ledger.hasChanges) this.nextPart = setImmediate(() => this.write(Date.now()));
      if (this.failing) this.feed.ownSpots.delete(spots.unsaved.id);
      this.failing = false;
    } catch (error) {
      this.raise(
        'unsaved',
        `History is not being saved: cannot write to ${this.options.path}: ${reasonOf(error)}`,
      );
      this.noteFailure(error);
      this.failing = true;
    }
  }

  private guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.raise('lost', `whyz had a fault in keeping its history: ${reasonOf(error)}`);
    }
  }

  private reportUnread(): void {
    const { failure, unreadable } = this.database?.store ?? {};
    if (failure) this.noteFailure(failure);
    else if (unreadable?.size) this.raise('lost', `Some rows in ${this.options.path} cannot be read`);
  }

  private noteFailure(error: unknown): void {
    if (this.database?.noteFailure(error))
      this.raise('lost', `${this.options.path} is damaged. The next start of whyz sets it aside`);
  }

  private raise(kind: keyof typeof spots, message: string): void {
    const spot = { ...spots[kind], namespace: null, resource: 'history', problem: oneLine(message) };
    if (this.feed.ownSpots.get(spot.id)?.problem === spot.problem) return;
    this.feed.ownSpots.set(spot.id, spot);
    this.options.warn(`${spot.problem}.`);
  }
}
