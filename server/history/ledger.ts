import type { Observation } from '../../lib/observations/observation';

/** What stays in memory of one observation. */
export interface IndexEntry {
  seq: number;
  at: number;
  bytes: number;
}

export interface StoredRow {
  seq: number;
  at: number;
  body: string;
}

/** Where observations go once they are written. */
export interface RowStore {
  read(seq: number): Observation | null;
  /** Like `read`, and much cheaper for many rows in rising order. Good until the next write. */
  reader?(): (seq: number) => Observation | null;
  /** All of it or none. */
  write(rows: StoredRow[], removed: number[], seenAt: number): void;
}

/** They describe one run of whyz, and would be false in the next. */
const passing = new Set<Observation['type']>(['surveyed', 'blind-spot', 'blind-spot-cleared']);
const rowOverheadBytes = 40;

function firstOf(all: Set<number>, count: number): number[] {
  const first: number[] = [];
  for (const seq of all) {
    if (first.length >= count) break;
    first.push(seq);
  }
  return first;
}

/** Observations in order. Each is held in memory until a store has taken it. */
export class Ledger {
  bytes = 0;
  heldBytes = 0;
  private readonly entries = new Map<number, IndexEntry>();
  private readonly held = new Map<number, StoredRow>();
  private readonly unwritten = new Set<number>();
  private readonly removed = new Set<number>();
  private lastSeq = 0;
  /** No later row has reached the store. */
  private shelvedSeq = 0;

  constructor(private readonly rowStore: RowStore | null) {}

  get hasChanges(): boolean {
    return this.unwritten.size + this.removed.size > 0;
  }

  add(observation: Observation): IndexEntry {
    const entry = { seq: ++this.lastSeq, at: observation.at, bytes: 0 };
    this.entries.set(entry.seq, entry);
    this.replace(entry, observation);
    return entry;
  }

  /** Lists a row that is in the store already. */
  adopt({ seq, at, body }: StoredRow): IndexEntry {
    const entry = { seq, at, bytes: Buffer.byteLength(body) + rowOverheadBytes };
    this.entries.set(seq, entry);
    this.bytes += entry.bytes;
    this.lastSeq = Math.max(this.lastSeq, seq);
    this.shelvedSeq = Math.max(this.shelvedSeq, seq);
    return entry;
  }

  replace(entry: IndexEntry, observation: Observation): void {
    const { seq, at } = entry;
    const body = JSON.stringify(observation);
    this.release(entry);
    this.bytes -= entry.bytes;
    entry.bytes = Buffer.byteLength(body) + rowOverheadBytes;
    this.bytes += entry.bytes;
    this.heldBytes += entry.bytes;
    this.held.set(seq, { seq, at, body });
    if (this.rowStore && !passing.has(observation.type)) this.unwritten.add(seq);
  }

  remove(entry: IndexEntry): void {
    if (!this.entries.delete(entry.seq)) return;
    this.release(entry);
    this.bytes -= entry.bytes;
    // Listing rows that were never written would grow for as long as the disk is full.
    if (this.rowStore && entry.seq <= this.shelvedSeq) this.removed.add(entry.seq);
  }

  read({ seq }: IndexEntry): Observation | null {
    const row = this.held.get(seq);
    return row ? (JSON.parse(row.body) as Observation) : (this.rowStore?.read(seq) ?? null);
  }

  *observations(): Generator<Observation> {
    const readShelved = this.rowStore?.reader?.();
    for (const entry of this.entries.values()) {
      const observation =
        readShelved && !this.held.has(entry.seq) ? readShelved(entry.seq) : this.read(entry);
      if (observation) yield observation;
    }
  }

  /**
   * Writes the oldest changes, up to `most` of them; what is new goes before what is to be deleted.
   * If the store throws, nothing is lost: the next flush tries the same again.
   */
  flush(now: number, most: number = Infinity): void {
    const rows = firstOf(this.unwritten, most).flatMap((seq) => this.held.get(seq) ?? []);
    const removed = firstOf(this.removed, most - rows.length);
    this.rowStore?.write(rows, removed, now);
    for (const seq of removed) this.removed.delete(seq);
    for (const { seq } of rows) {
      this.shelvedSeq = Math.max(this.shelvedSeq, seq);
      const entry = this.entries.get(seq);
      if (entry) this.release(entry);
    }
  }

  private release({ seq, bytes }: IndexEntry): void {
    if (this.held.delete(seq)) this.heldBytes -= bytes;
    this.unwritten.delete(seq);
  }
}
