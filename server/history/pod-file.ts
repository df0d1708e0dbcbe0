import type { ContainerFact, PodFact } from '../../lib/observations/facts';
import type { Observation, ObservationOf } from '../../lib/observations/observation';
import type { IndexEntry, Ledger } from './ledger';
import { SeriesSet } from './series';
import { StoredLog } from './stored-log';

/** The evidence about one run, which is kept or dropped as a whole. */
export interface RunFile {
  id: string;
  container: string;
  lastAt: number;
  wasReady: boolean;
  /** More is known of it than its pod's status. */
  examined: boolean;
  exitCode: number | null;
  log: StoredLog;
  signals: SeriesSet;
  /** The first pod status to tell of each stage of its life. */
  statuses: Map<string, IndexEntry>;
}

const eventsKept = 200;

/** Everything stored about one pod. */
export class PodFile {
  readonly runs = new Map<string, RunFile>();
  readonly events: SeriesSet;
  node: string | null = null;
  name = '';
  revision: string | null = null;
  gone = false;
  heldLease = false;
  lastAt = -Infinity;
  /** The runs that its latest status names. */
  inStatus = new Set<string>();
  private readonly statuses: SeriesSet;
  /** How many stages of kept runs each status tells of. */
  private readonly uses = new Map<IndexEntry, number>();

  constructor(private readonly ledger: Ledger) {
    this.events = new SeriesSet(ledger, eventsKept);
    this.statuses = new SeriesSet(ledger);
  }

  addStatus(entry: IndexEntry, observation: ObservationOf<'pod' | 'pod-gone'>): void {
    this.lastAt = Math.max(this.lastAt, entry.at);
    for (const id of this.inStatus) this.touch(id, entry.at);
    this.inStatus = new Set();
    if (observation.type === 'pod') this.read(entry, observation.pod);
    else this.gone = true;
    if (!this.uses.has(entry)) this.statuses.add(observation.type, entry, observation);
  }

  /** False for a run that no status has named, which the model would ignore too. */
  addSignal(entry: IndexEntry, observation: Extract<Observation, { run: unknown }>): boolean {
    const run = this.runs.get(observation.run.id);
    if (!run) return false;
    this.touch(run.id, entry.at);
    run.examined ||=
      observation.type === 'log' ? observation.lines.length > 0 : observation.type !== 'signal-lost';
    const signal = observation.type === 'signal-lost' ? observation.signal : observation.type;
    if (observation.type === 'log') run.log.add(entry, observation);
    else run.signals.add(signal, entry, observation);
    return true;
  }

  dropRun(run: RunFile): void {
    this.runs.delete(run.id);
    run.log.clear();
    run.signals.clear();
    for (const entry of run.statuses.values()) {
      const left = (this.uses.get(entry) ?? 0) - 1;
      this.uses.set(entry, left);
      if (left > 0) continue;
      this.uses.delete(entry);
      this.ledger.remove(entry);
    }
  }

  clear(): void {
    for (const run of this.runs.values()) this.dropRun(run);
    this.events.clear();
    this.statuses.clear();
  }

  private touch(runId: string, at: number): void {
    const run = this.runs.get(runId);
    if (run) run.lastAt = Math.max(run.lastAt, at);
    this.lastAt = Math.max(this.lastAt, at);
  }

  private read(entry: IndexEntry, { name, node, revision, containers }: PodFact): void {
    Object.assign(this, { name, node, revision });
    for (const container of containers) {
      const { state, lastState, ready } = container;
      for (const each of [lastState, state]) {
        if (!each || each.kind === 'waiting') continue;
        const run = this.runOf(each.runId, container, entry.at);
        if (each.kind === 'terminated') run.exitCode = each.exitCode;
        else run.wasReady ||= ready;
        this.tell(run, each.kind === 'running' && ready ? 'ready' : each.kind, entry);
        if (state.kind === 'waiting') this.tell(run, `waiting ${state.reason}`, entry);
      }
    }
  }

  private tell(run: RunFile, stage: string, entry: IndexEntry): void {
    if (run.statuses.has(stage)) return;
    run.statuses.set(stage, entry);
    this.uses.set(entry, (this.uses.get(entry) ?? 0) + 1);
  }

  private runOf(id: string, container: ContainerFact, at: number): RunFile {
    const run = this.runs.get(id) ?? {
      id,
      container: container.name,
      lastAt: at,
      wasReady: false,
      examined: false,
      exitCode: null,
      log: new StoredLog(this.ledger),
      signals: new SeriesSet(this.ledger),
      statuses: new Map<string, IndexEntry>(),
    };
    this.runs.set(id, run);
    this.inStatus.add(id);
    return run;
  }
}
