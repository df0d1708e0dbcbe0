import type { Part } from './catalog';
import { bySubject, isEdge, stageSubject, type IndexEntry } from './index-entry';
import type { Ledger } from './ledger';
import { StoredLog } from './stored-log';

/** The first and last stay whole. What lies between is halved when it outgrows `middle`. */
interface Bounds {
  first: number;
  middle: number;
  last: number;
}

const readings: Bounds = { first: 30, middle: 120, last: 120 };
/** Every past moment is read from these. */
const changes: Bounds = { first: 1, middle: 1000, last: 400 };
const others: Bounds = { first: 1, middle: 20, last: 40 };

function boundsOf({ kind }: Part, subject: string): Bounds {
  if (kind === 'run' || subject === 'pod' || subject.startsWith('lease ')) return readings;
  return /^(?:workload$|revisions$|connection$|spot )/.test(subject) ? changes : others;
}

/** Events, and answers to questions, each start a series. Past this many, the one that was silent longest goes. */
const mostStatements = 400;

export function isStatement(subject: string): boolean {
  return /^(?:event|count|permission|waiting) /.test(subject);
}

/** What a series can lose, so that its changes of state and its queue peaks survive. */
function surplusOf(series: IndexEntry[], { first, middle, last }: Bounds): IndexEntry[] {
  if (series.length <= first + middle + last) return [];
  const between = series.slice(first, -last);
  const lesser = between.filter(({ weight }, index) => {
    const other = between[index ^ 1];
    if (!other || isEdge(series, first + index)) return false;
    if (isEdge(series, first + (index ^ 1))) return true;
    return weight < other.weight || (weight === other.weight && index % 2 === 1);
  });
  // A state that flaps leaves nothing but edges, and then the oldest go.
  return lesser.length >= middle / 4 ? lesser : between.slice(0, middle / 2);
}

/** Keeps the series of one part within bounds. It is made from the index whenever the part is written to. */
export class SeriesSet {
  private readonly series: Map<string, IndexEntry[]>;
  private readonly statements: Set<string>;
  private readonly log: StoredLog;

  constructor(
    private readonly ledger: Ledger,
    private readonly part: Part,
  ) {
    const entries = ledger.entriesOf(part);
    this.series = bySubject(entries);
    this.log = new StoredLog(ledger, part, this.series.get('log') ?? []);
    for (const subject of ['log', stageSubject]) this.series.delete(subject);
    const newestFirst = new Set(entries.map(({ subject }) => subject).reverse());
    this.statements = new Set([...newestFirst].filter(isStatement).reverse());
  }

  add(entry: IndexEntry): void {
    const { subject } = entry;
    if (subject === 'log') return this.log.add(entry);
    const series = this.series.get(subject) ?? [];
    series.push(entry);
    this.series.set(subject, series);
    this.drop(subject, surplusOf(series, boundsOf(this.part, subject)));
    if (!isStatement(subject)) return;
    this.statements.delete(subject);
    const [stalest] = this.statements.add(subject);
    if (this.statements.size > mostStatements && stalest) this.drop(stalest, this.series.get(stalest) ?? []);
  }

  /** A series that has been silent since `before` goes whole, unless it still holds. */
  expire(before: number, stillHolds: (latest: IndexEntry) => boolean): void {
    for (const [subject, series] of this.series) {
      const latest = series.at(-1);
      if (latest && latest.at < before && !stillHolds(latest)) this.drop(subject, series);
      // The first may have brought its subject into being, and the last of the others is the state at the cut.
      else this.drop(subject, series.filter(({ at }) => at < before).slice(1, -1));
    }
  }

  private drop(subject: string, entries: IndexEntry[]): void {
    if (entries.length === 0) return;
    const dropped = new Set(entries);
    for (const entry of dropped) this.ledger.remove(this.part, entry);
    const kept = this.series.get(subject)?.filter((entry) => !dropped.has(entry)) ?? [];
    if (kept.length > 0) this.series.set(subject, kept);
    else for (const names of [this.series, this.statements]) names.delete(subject);
  }
}
