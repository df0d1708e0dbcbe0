import type { Observation } from '../../lib/observations/observation';
import type { IndexEntry, Ledger } from './ledger';

interface Point {
  entry: IndexEntry;
  /** The state changed just before or just after it. */
  edge: boolean;
  depth: number;
}

/** The first and last stay whole. What lies between is halved when it outgrows `middle`. */
interface Bounds {
  first: number;
  middle: number;
  last: number;
}

const readings: Bounds = { first: 30, middle: 120, last: 120 };
const others: Bounds = { first: 1, middle: 20, last: 40 };

/** What a thinned series must still show changing. */
function stateOf(observation: Observation): string {
  switch (observation.type) {
    case 'readyz':
      return JSON.stringify(observation.reading);
    case 'metrics': {
      const { leader, loops } = observation.reading;
      const worked = loops.filter((loop) => (loop.reconciles ?? 0) + (loop.activeWorkers ?? 0) > 0);
      return `${leader} ${worked.length}`;
    }
    case 'lease':
      return observation.lease.holder ?? '';
    case 'node':
      return observation.node.ready?.status ?? '';
    default:
      return observation.type;
  }
}

function depthOf(observation: Observation): number {
  if (observation.type !== 'metrics') return 0;
  return observation.reading.queues.reduce((sum, { depth }) => sum + (depth ?? 0), 0);
}

/** Successive observations of one thing, thinned so that changes of state and queue peaks survive. */
export class Series {
  private points: Point[] = [];
  private state: string | null = null;

  constructor(private readonly ledger: Ledger) {}

  get lastAt(): number {
    return this.points.at(-1)?.entry.at ?? -Infinity;
  }

  add(entry: IndexEntry, observation: Observation): void {
    const state = stateOf(observation);
    const edge = state !== this.state;
    const previous = this.points.at(-1);
    if (previous && edge) previous.edge = true;
    this.state = state;
    this.points.push({ entry, edge, depth: depthOf(observation) });
    const isReading = 'run' in observation || observation.type === 'lease';
    this.thin(isReading ? readings : others);
  }

  /** The first may have brought its subject into being, and the last is how it stands. */
  expire(before: number): void {
    if (this.points.every(({ entry }) => entry.at >= before)) return;
    const expired = this.points.slice(1, -1).filter(({ entry }) => entry.at < before);
    // Without the state at the cut, the first one would seem to have lasted until the next that is kept.
    this.drop(expired.at(-1)?.edge ? expired.slice(0, -1) : expired);
  }

  clear(): void {
    this.drop(this.points);
  }

  private thin({ first, middle, last }: Bounds): void {
    if (this.points.length <= first + middle + last) return;
    const between = this.points.slice(first, -last);
    const lesser = between.filter(({ edge, depth }, index) => {
      const other = between[index ^ 1];
      if (edge || !other) return false;
      return other.edge || depth < other.depth || (depth === other.depth && index % 2 === 1);
    });
    // A state that flaps leaves nothing but edges, and then the oldest go.
    this.drop(lesser.length >= middle / 4 ? lesser : between.slice(0, middle / 2));
  }

  private drop(points: Point[]): void {
    if (points.length === 0) return;
    const dropped = new Set(points);
    this.points = this.points.filter((point) => !dropped.has(point));
    for (const { entry } of dropped) this.ledger.remove(entry);
  }
}

/** Series by name. Past the limit, the one that was silent longest goes. */
export class SeriesSet {
  private readonly series = new Map<string, Series>();

  constructor(
    private readonly ledger: Ledger,
    private readonly limit: number = Infinity,
  ) {}

  add(name: string, entry: IndexEntry, observation: Observation): void {
    const series = this.series.get(name) ?? new Series(this.ledger);
    this.series.delete(name);
    this.series.set(name, series);
    series.add(entry, observation);
    const [stalest] = this.series.keys();
    if (this.series.size > this.limit && stalest !== undefined) this.delete(stalest);
  }

  /** A series that has been silent since `before` goes whole, unless it still holds. */
  expire(before: number, stillHolds: (name: string) => boolean): void {
    for (const [name, series] of this.series) {
      if (series.lastAt < before && !stillHolds(name)) this.delete(name);
      else series.expire(before);
    }
  }

  clear(): void {
    for (const name of this.series.keys()) this.delete(name);
  }

  private delete(name: string): void {
    this.series.get(name)?.clear();
    this.series.delete(name);
  }
}
