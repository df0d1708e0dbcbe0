import { oneLine } from '../../lib/text/clean';
import { reasonOf } from '../system/errors';
import { HistoryFeed, type HistoryScope } from './history-feed';
import type { OpenDatabase } from './open';
import { condense, defaultRetention, memoryBytes } from './retention';

export interface WriterOptions extends HistoryScope {
  /** Null when there is no folder to keep it in. */
  path: string | null;
  warn: (message: string) => void;
}

const intervals = { tick: 250, heartbeat: 5000, retry: 10_000, tidy: 10_000 };

/** Writes block, so a backlog is written in parts, between which everything else gets its turn. */
export const changesPerWrite = 250;

/** Pages are never quite full, so the rows must stay under the file's limit. */
const retention = { ...defaultRetention, maxBytes: defaultRetention.maxBytes * 0.75 };

const spots = {
  unsaved: {
    id: 'history-unsaved',
    hides: 'What whyz sees now is lost when it stops. The live view and Export still work.',
    remedy: { text: 'Put that right, or start whyz with another --data-dir.' },
  },
  lost: { id: 'history-lost', hides: 'Earlier attempts may be missing.', remedy: null },
};

/** Writes a feed's journal to its database. Whatever goes wrong there is a warning, and the feed goes on. */
export class HistoryWriter {
  readonly feed: HistoryFeed;
  private readonly timer: NodeJS.Timeout;
  private nextPart: NodeJS.Immediate | undefined;
  private failing = false;
  private wroteAt = -Infinity;
  private tidiedAt = -Infinity;

  constructor(
    private readonly options: WriterOptions,
    private database: OpenDatabase | null,
  ) {
    this.feed = new HistoryFeed(options, database, retention);
    if (database?.loss) this.raise('lost', database.loss);
    // Last, so that a failed restore leaves no timer that would tick without a feed.
    this.timer = setInterval(() => this.tick(Date.now()), intervals.tick).unref();
  }

  static async start(options: WriterOptions): Promise<HistoryWriter> {
    let database: OpenDatabase | null = null;
    try {
      if (options.path === null) throw new Error('there is no home folder, and no --data-dir');
      // The driver is native, and a platform that lacks it still gets the live view.
      database = (await import('./open')).openDatabase(options.path);
      return new HistoryWriter(options, database);
    } catch (error) {
      database?.close();
      const writer = new HistoryWriter(options, null);
      writer.raise('unsaved', `whyz runs without history: ${reasonOf(error)}`);
      return writer;
    }
  }

  tick(now: number): void {
    if (Math.abs(now - this.tidiedAt) >= intervals.tidy) {
      this.tidiedAt = now;
      this.feed.tidy(now, this.database ? retention.maxBytes : memoryBytes);
    }
    const { hasChanges } = this.feed.journal.ledger;
    const pause = this.failing ? intervals.retry : hasChanges ? 0 : intervals.heartbeat;
    if (Math.abs(now - this.wroteAt) >= pause) this.write(now);
  }

  close(): void {
    clearInterval(this.timer);
    this.write(Date.now(), Infinity);
    this.database?.close();
    this.database = null;
  }

  private write(now: number, most: number = changesPerWrite): void {
    clearImmediate(this.nextPart);
    if (!this.database) return;
    const { ledger } = this.feed.journal;
    this.wroteAt = now;
    try {
      ledger.flush(now, most);
      if (ledger.hasChanges) this.nextPart = setImmediate(() => this.write(Date.now()));
      if (this.failing) this.feed.announce({ type: 'blind-spot-cleared', at: now, id: spots.unsaved.id });
      this.failing = false;
    } catch (error) {
      const problem = `cannot write to ${this.options.path}: ${reasonOf(error)}`;
      if (!this.failing) this.raise('unsaved', `History is not being saved: ${problem}`);
      this.failing = true;
      if (ledger.heldBytes <= memoryBytes / 2) return;
      // The backlog cannot grow for ever, and a journal in memory can be pruned without the disk.
      this.feed.journal = condense(ledger.observations());
      this.database.close();
      this.database = null;
      this.raise('unsaved', `whyz runs without history until it is restarted: ${problem}`);
    }
  }

  private raise(kind: keyof typeof spots, message: string): void {
    const problem = oneLine(message);
    const spot = { ...spots[kind], namespace: null, resource: 'history', problem };
    this.feed.announce({ type: 'blind-spot', at: Date.now(), spot });
    this.options.warn(`${problem}.`);
  }
}
