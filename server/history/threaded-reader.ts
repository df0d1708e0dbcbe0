import type { IncidentRecord } from '../../lib/incident/record';
import type { ControllerKey } from '../../lib/observations/key';
import type { Observation } from '../../lib/observations/observation';
import type { IncidentReport } from '../../lib/view/incident';
import type { Rights } from '../../lib/view/rights';
import {
  refuseFuture,
  selectorOf,
  type Export,
  type ExportQuery,
  type IncidentQuery,
  type MomentQuery,
  type PastMoment,
} from '../feed/past';
import type { Reader } from './history-feed';
import type { Recorder } from './recorder';
import { QueryThread } from './query-thread';
import { inScope, type HistoryScope } from './scope';
import { linesOf } from '../recording/write';

export interface Written {
  recorder: Recorder;
  /** Null while the journal is in memory alone. */
  path: string | null;
  /** Why the stored history is not in it, as a sentence. */
  lacks: string | null;
  onFailure: (error: unknown) => void;
}

/** Longer than a download may stall, so that the thread outlasts it. */
const idleMs = 90_000;
/** Retention changes the past too. */
const syncedForMs = 30_000;
const cheapSyncBytes = 4 * 2 ** 20;

/** Asks a thread, which runs only while it is needed. */
export class ThreadedReader implements Reader {
  private thread: QueryThread | null = null;
  private synced: { recorder: Recorder; at: number } | null = null;
  private usedAt = 0;
  private lastStream = 0;

  constructor(
    private readonly scope: HistoryScope,
    private readonly written: () => Written,
  ) {}

  namespaces(): string[] {
    const keys = [...this.written().recorder.journal.catalog.files.keys()].filter((key) =>
      inScope(this.scope, key),
    );
    return [...new Set(keys.flatMap((key) => selectorOf(key).namespace ?? []))];
  }

  async moment(query: MomentQuery, rights?: Rights): Promise<PastMoment> {
    refuseFuture(query.at, Date.now());
    const moment = await this.ask(query.at, (thread) => thread.ask('moment', query, rights));
    const [{ lacks }, { past }] = [this.written(), moment.source];
    if (lacks && past?.missing?.from === null)
      past.missing = { ...past.missing, why: 'unreadable', text: lacks };
    return moment;
  }

  async incidents(query: IncidentQuery, rights?: Rights): Promise<IncidentReport> {
    // The screen asks again and again, and each sync copies all that is unsaved.
    const isCostly = this.written().recorder.journal.ledger.heldBytes > cheapSyncBytes;
    const report = await this.ask(isCostly ? -Infinity : Infinity, (thread) =>
      thread.ask('incidents', query, rights),
    );
    const { lacks } = this.written();
    return lacks ? { ...report, notes: [...report.notes, lacks] } : report;
  }

  async export(query: ExportQuery, rights?: Rights): Promise<Export> {
    refuseFuture(query.at ?? 0, Date.now());
    const stream = ++this.lastStream;
    const { lacks } = this.written();
    return this.ask(Infinity, async (thread) => {
      const summary = await thread.ask('export', stream, query, rights);
      const pieces = this.pieces<string>(thread, stream);
      async function* text(): AsyncGenerator<string> {
        const spot = {
          id: 'export-partial',
          namespace: null,
          resource: 'recording',
          problem: lacks ?? '',
          hides: 'All that is older.',
          remedy: null,
        };
        if (lacks) yield* linesOf([{ type: 'blind-spot', at: summary.header.startsAt, spot }]);
        yield* pieces;
      }
      return { ...summary, text: text() };
    });
  }

  async *recall(key: ControllerKey): AsyncGenerator<Observation[]> {
    const stream = ++this.lastStream;
    yield* await this.ask(Infinity, async (thread) => {
      await thread.ask('recall', stream, key);
      return this.pieces<Observation[]>(thread, stream);
    });
  }

  unlistedIncidents(key: ControllerKey): Promise<IncidentRecord[]> {
    return this.ask(-Infinity, (thread) => thread.ask('unlistedIncidents', key));
  }

  /** Called now and then. */
  stopIfIdle(): void {
    if (this.thread && !this.thread.isBusy && performance.now() - this.usedAt > idleMs) void this.stop();
  }

  async stop(): Promise<void> {
    const { thread } = this;
    this.thread = this.synced = null;
    await thread?.stop();
  }

  private async *pieces<Piece>(thread: QueryThread, stream: number): AsyncGenerator<Piece> {
    for await (const piece of thread.pieces<Piece>(stream)) {
      this.usedAt = performance.now();
      yield piece;
    }
  }

  /** The thread is first brought up to date, unless it already knows all until `until`. */
  private async ask<Answer>(until: number, query: (thread: QueryThread) => Promise<Answer>): Promise<Answer> {
    const { recorder, path, onFailure } = this.written();
    if (this.thread?.hasEnded) this.thread = this.synced = null;
    const thread = (this.thread ??= new QueryThread());
    const [now, { synced, scope }, { ledger }] = [Date.now(), this, recorder.journal];
    let syncing: Promise<void> | undefined;
    this.usedAt = performance.now();
    if (synced?.recorder !== recorder || until >= synced.at || Math.abs(now - synced.at) > syncedForMs) {
      const changes = ledger.changes();
      const unsaved = { ...changes, incidents: [...changes.incidents, ...recorder.incidents.latest()] };
      syncing = thread.ask('sync', { scope, path, unsaved, lastSeq: ledger.lastSeq });
      this.synced = { recorder, at: now };
    }
    try {
      return (await Promise.all([syncing, query(thread)]))[1];
    } catch (error) {
      this.synced = null;
      onFailure(error);
      throw error;
    }
  }
}
