import type { Observation } from '../../lib/observations/observation';

/** What stays in memory of one observation. */
export interface Entry {
  seq: number;
  at: number;
  bytes: number;
}

export interface Row {
  seq: number;
  at: number;
  body: string;
}

/** Where observations go once they are written. */
export interface Shelf {
  read(seq: number): Observation | null;
  /** Like `read`, and much cheaper for many rows in rising order. Good until the next write. */
  reader?(): (seq: number) => Observation | null;
  /** All of it or none. */
  write(rows: Row[], removed: number[], seenAt: number): void;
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

/** Observations in order. Each is held in memory until a shelf has taken it. */
export class Ledger {
  bytes = 0;
  heldBytes = 0;
  private readonly entries = new Map<number, Entry>();
  private readonly held = new Map<number, Row>();
  private readonly unwritten = new Set<number>();
  private readonly removed = new Set<number>();
  private lastSeq = 0;
  /** No later row has reached the shelf. */
  private shelvedSeq = 0;

  constructor(private readonly shelf: Shelf | null) {}

  get hasChanges(): boolean {
    return this.unwritten.size + this.removed.size > 0;
  }

  add(observation: Observation): Entry {
    const entry = { seq: ++this.lastSeq, at: observation.at, bytes: 0 };
    this.entries.set(entry.seq, entry);
    this.replace(entry, observation);
    return entry;
  }

  /** Lists a row that is on the shelf already. */
  adopt({ seq, at, body }: Row): Entry {
    const entry = { seq, at, bytes: Buffer.byteLength(body) + rowOverheadBytes };
    this.entries.set(seq, entry);
    this.bytes += entry.bytes;
    this.lastSeq = Math.max(this.lastSeq, seq);
    this.shelvedSeq = Math.max(this.shelvedSeq, seq);
    return entry;
  }

  replace(entry: Entry, observation: Observation): void {
    const { seq, at } = entry;
    const body = JSON.stringify(observation);
    this.release(entry);
    this.bytes -= entry.bytes;
    entry.bytes = Buffer.byteLength(body) + rowOverheadBytes;
    this.bytes += entry.bytes;
    this.heldBytes += entry.bytes;
    this.held.set(seq, { seq, at, body });
    if (this.shelf && !passing.has(observation.type)) this.unwritten.add(seq);
  }

  remove(entry: Entry): void {
    if (!this.entries.delete(entry.seq)) return;
    this.release(entry);
    this.bytes -= entry.bytes;
    // Listing rows that were never written would grow for as long as the disk is full.
    if (this.shelf && entry.seq <= this.shelvedSeq) this.removed.add(entry.seq);
  }

  read({ seq }: Entry): Observation | null {
    const row = this.held.get(seq);
    return row ? (JSON.parse(row.body) as Observation) : (this.shelf?.read(seq) ?? null);
  }

  *observations(): Generator<Observation> {
    const readShelved = this.shelf?.reader?.();
    for (const entry of this.entries.values()) {
      const observation =
        readShelved && !this.held.has(entry.seq) ? readShelved(entry.seq) : this.read(entry);
      if (observation) yield observation;
    }
  }

  /**
   * Writes the oldest changes, up to `most` of them; what is new goes before what is to be deleted.
   * If the shelf throws, nothing is lost: the next flush tries the same again.
   */
  flush(now: number, most: number = Infinity): void {
    const rows = firstOf(this.unwritten, most).flatMap((seq) => this.held.get(seq) ?? []);
    const removed = firstOf(this.removed, most - rows.length);
    this.shelf?.write(rows, removed, now);
    for (const seq of removed) this.removed.delete(seq);
    for (const { seq } of rows) {
      this.shelvedSeq = Math.max(this.shelvedSeq, seq);
      const entry = this.entries.get(seq);
      if (entry) this.release(entry);
    }
  }

  private release({ seq, bytes }: Entry): void {
    if (this.held.delete(seq)) this.heldBytes -= bytes;
    this.unwritten.delete(seq);
  }
}
