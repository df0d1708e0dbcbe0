/** The side of the history's queries that runs on a thread of its own. */
import type { MessagePort } from 'node:worker_threads';
import type { IncidentRecord } from '../../lib/incident/record';
import type { ControllerKey } from '../../lib/observations/key';
import type { Observation } from '../../lib/observations/observation';
import type { IncidentReport } from '../../lib/view/incident';
import type { Rights } from '../../lib/view/rights';
import type { Export, ExportQuery, IncidentQuery, MomentQuery, PastMoment } from '../feed/past';
import { reasonOf } from '../system/errors';
import { Journal } from './journal';
import type { Changes } from './ledger';
import type { HistoryScope } from './scope';
import { clusterRowsAt, controllerRows, observationsOf } from './selection';
import { Store } from './store';
import { StoredPast } from './stored-past';
import { findUnlistedIncidents, upgrade } from './upgrade';

/** How the journal stands: its database, and what has yet to reach that. */
export interface Standing {
  scope: HistoryScope;
  path: string | null;
  unsaved: Changes;
  lastSeq: number;
}

const observationsAtOnce = 50;

function* inBatches(observations: Iterable<Observation>): Generator<Observation[]> {
  let batch: Observation[] = [];
  for (const observation of observations) {
    if (batch.push(observation) < observationsAtOnce) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

/** A long answer is left under a number that the asker chooses, and taken piece by piece. */
export class Queries {
  private readonly stopping = new AbortController();
  private readonly streams = new Map<number, Iterator<unknown>>();
  private store: Store | null = null;
  private state: { journal: Journal; past: StoredPast; lastSeq: number } | undefined;

  sync({ scope, path, unsaved, lastSeq }: Standing): void {
    this.store ??= path === null ? null : Store.forReading(path);
    const journal = new Journal(this.store, unsaved);
    this.state = { journal, past: new StoredPast(journal, scope), lastSeq };
  }

  moment(query: MomentQuery, rights?: Rights): PastMoment {
    return this.synced.past.moment(query, rights);
  }

  incidents(query: IncidentQuery, rights?: Rights): IncidentReport {
    return this.synced.past.incidents(query, rights);
  }

  unlistedIncidents(key: ControllerKey): Promise<IncidentRecord[]> {
    return findUnlistedIncidents(this.synced.journal, key, this.stopping.signal);
  }

  export(stream: number, query: ExportQuery, rights?: Rights): Omit<Export, 'text'> {
    const { text, ...summary } = this.synced.past.export(query, rights);
    this.streams.set(stream, text[Symbol.iterator]());
    return summary;
  }

  recall(stream: number, key: ControllerKey): void {
    const { journal, lastSeq } = this.synced;
    const file = journal.catalog.files.get(key);
    if (!file) return;
    const rows = controllerRows(journal, file, Infinity, 'page', { evenIfGone: true, readings: 'all' });
    const nodes = clusterRowsAt(journal, [file], Infinity).filter(({ subject }) =>
      subject.startsWith('node '),
    );
    function* observations(): Generator<Observation> {
      // The asker has what came later.
      for (const each of [rows, nodes])
        yield* observationsOf(
          journal,
          each.filter(({ seq }) => seq <= lastSeq),
        );
    }
    this.streams.set(stream, inBatches(observations()));
  }

  /** Undefined at the end. */
  take(stream: number): unknown {
    return this.streams.get(stream)?.next().value;
  }

  leave(stream: number): void {
    this.streams.delete(stream);
  }

  /** Gives the number of rows that cannot be read. */
  async upgrade(path: string): Promise<number> {
    const store = Store.forWriting(path);
    try {
      await upgrade(store, this.stopping.signal);
      return store.unreadable.size;
    } finally {
      store.close();
    }
  }

  stop(): void {
    this.stopping.abort();
    this.store?.close();
  }

  /** An answer with rows missing would pass for a whole one. */
  refuseIfUnread(): void {
    const { store } = this;
    const failure = store?.failure;
    if (store) store.failure = null;
    if (failure) throw new Error(reasonOf(failure));
  }

  private get synced(): NonNullable<Queries['state']> {
    if (!this.state) throw new Error('it has not been opened');
    return this.state;
  }
}

export type Method = Exclude<keyof Queries, 'refuseIfUnread'>;

export interface Request {
  id: number;
  method: Method;
  args: unknown[];
}

export type Response = { id: number } & ({ result: unknown } | { error: string });

/** Answers until it is asked to stop. Ending a thread from outside could stop the driver in the middle of a call. */
export function serveQueries(port: MessagePort): void {
  const queries = new Queries();
  async function answer({ id, method, args }: Request): Promise<Response> {
    try {
      const result: unknown = await Reflect.apply(queries[method].bind(queries), null, args);
      queries.refuseIfUnread();
      return { id, result };
    } catch (error) {
      return { id, error: reasonOf(error) };
    }
  }
  port.on('message', (request: Request) => {
    void answer(request).then((response) =>
      request.method === 'stop' ? port.close() : port.postMessage(response),
    );
  });
}
