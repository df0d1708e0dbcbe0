import type { ControllerKey } from '../../lib/observations/key';
import type { BlindSpot, Observation } from '../../lib/observations/observation';
import { ClusterModel } from '../../lib/present/cluster-model';
import type { Moment } from '../feed/feed';
import { LiveFeed } from '../feed/live-feed';
import type { Past } from '../feed/past';
import { finishInSlices } from '../system/slices';
import { backlogOf } from './backlog';
import { Journal } from './journal';
import { Recorder, type Stored } from './recorder';
import { noteDropped } from './retention';
import { inScope, type HistoryScope } from './scope';
import { controllerOf } from '../recording/narrow';

/** Reads a journal somewhere else than on the thread that serves viewers. */
export interface Reader extends Past {
  /** All that the model would keep of a controller, up to the moment of the call. */
  recall(key: ControllerKey): AsyncIterable<Observation[]>;
}

/** A live feed that starts from what was stored, and keeps a journal of what it is told. */
export class HistoryFeed extends LiveFeed {
  recorder: Recorder;
  /** They are about this whyz, and no part of the cluster's history. */
  readonly ownSpots = new Map<string, BlindSpot>();
  private readonly recalls = new Map<ControllerKey, Promise<void>>();
  /** What comes while a database is being taken over. */
  private waiting: Observation[] | null = null;

  constructor(
    private readonly scope: HistoryScope,
    readonly past?: Reader,
  ) {
    super();
    this.recorder = this.recorderFor({ journal: new Journal(), seenAt: null }, Date.now());
    this.model = this.recorder.model;
  }

  get journal(): Journal {
    return this.recorder.journal;
  }

  override apply(observation: Observation): void {
    this.recorder.apply(observation);
    this.waiting?.push(observation);
    // A new start is judged against earlier ones, which the first reading may have left out.
    if (
      observation.type === 'pod' &&
      this.recorder.partial.has(observation.controller) &&
      this.model.status().surveyed
    )
      void this.recall(observation.controller);
  }

  override current(): Moment {
    const { source, ...moment } = super.current();
    return {
      ...moment,
      source: { ...source, blindSpots: [...source.blindSpots, ...this.ownSpots.values()] },
      isLoading: (key) => key !== null && this.recalls.has(key) && !this.model.has(key),
    };
  }

  override holdOpen(key: ControllerKey, attempt: string | null = null): () => void {
    void this.recall(key);
    return super.holdOpen(key, attempt);
  }

  recall(key: ControllerKey): Promise<void> {
    const { recorder, past, recalls } = this;
    const isWhole = recorder.model.has(key) && !recorder.partial.has(key);
    if (!past || isWhole || !this.journal.catalog.files.has(key) || !inScope(this.scope, key))
      return Promise.resolve();
    const recall = recalls.get(key) ?? rebuild(recorder, past, key).finally(() => recalls.delete(key));
    recalls.set(key, recall);
    return recall;
  }

  /** Goes on in a database, as if whyz had started on it and been told all that it has seen since. */
  async takeOver(stored: Stored, signal?: AbortSignal, now: number = Date.now()): Promise<void> {
    const { journal: held } = this;
    const seenAt = Math.min(stored.seenAt ?? -Infinity, now);
    const startedAt = Math.max(seenAt, held.catalog.cluster?.firstAt ?? now);
    const backlog = backlogOf(held, stored.journal.catalog, seenAt);
    const next = this.recorderFor(stored, startedAt);
    const waiting: Observation[] = (this.waiting = []);
    function* steps(): Generator<void> {
      yield* next.restore(startedAt);
      for (const observation of backlog) yield next.apply(observation);
    }
    try {
      await finishInSlices(steps(), signal);
    } finally {
      this.waiting = null;
    }
    for (const observation of waiting) next.apply(observation);
    for (const [key, { part }] of held.catalog.files) {
      const same = next.journal.catalog.files.get(key)?.part;
      if (same && part.dropped.length > 0) noteDropped(next.journal, same, part.dropped);
    }
    next.addLaterIncidents(this.recorder.allIncidents(), seenAt);
    this.recorder = next;
    this.model = next.model;
    // The reader learns of the database once the caller has it.
    setImmediate(() => this.holds.forEach(({ key }) => void this.recall(key)));
  }

  private recorderFor(stored: Stored, now: number): Recorder {
    return new Recorder(this.scope, stored, (key) => this.exists(key), now);
  }
}

/** Builds the controller again beside the live model, and swaps it in. If that fails, the page stays as it is. */
async function rebuild(recorder: Recorder, reader: Reader, key: ControllerKey): Promise<void> {
  const [model, since]: [ClusterModel, Observation[]] = [new ClusterModel(), []];
  const note = (observation: Observation): void => {
    if (controllerOf(observation) === key) since.push(observation);
  };
  recorder.listeners.add(note);
  try {
    for await (const observations of reader.recall(key)) for (const each of observations) model.apply(each);
    for (const each of since) model.apply(each);
    if (model.has(key)) recorder.model.adopt(key, model);
    recorder.partial.delete(key);
  } catch {
    // The writer reports a database that cannot be read.
  } finally {
    recorder.listeners.delete(note);
  }
}
