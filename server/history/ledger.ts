import type { IncidentRecord } from '../../lib/incident/record';
import type { Observation } from '../../lib/observations/observation';
import type { Span } from '../../lib/view/detail';
import type { Part } from './catalog';
import { states, type IndexEntry } from './index-entry';

export interface Row {
  seq: number;
  at: number;
  /** Null when the store has it already. */
  body: string | null;
  /** By the id of the part. A pod's status may belong to several runs. */
  entries: Map<number, IndexEntry>;
}

export interface Changes {
  parts: Part[];
  rows: Row[];
  /** Each row's seq, and the id of its part. */
  removed: [number, number][];
  droppedParts: number[];
  incidents: IncidentRecord[];
  removedIncidents: IncidentRecord[];
}

/** Where observations go once they are written. A read that fails gives nothing. */
export interface RowStore {
  lastSeq(): number;
  /** What it takes on the disk. */
  size(): number;
  parts(): Part[];
  entriesOf(part: number): IndexEntry[];
  read(seqs: number[]): Map<number, Observation>;
  incidents(range: Span, key?: string): IncidentRecord[];
  /** All of it or none. */
  write(changes: Changes, seenAt: number | null): void;
}

/** Dropping a part costs about as much as writing this many rows. */
const rowsPerPart = 50;
const mostOverhead = 2;

function firstOf<Item>(all: Iterable<Item>, count: number): Item[] {
  const first: Item[] = [];
  for (const item of all) {
    if (first.length >= count) break;
    first.push(item);
  }
  return first;
}

function idOf({ key, from }: IncidentRecord): string {
  return `${key} ${from}`;
}

/** A store, and the changes that it has yet to take. Reads see both. Without a store, all stays in memory. */
export class Ledger {
  bytes = 0;
  heldBytes = 0;
  lastSeq: number;
  private lastOverhead = 1;
  private readonly rows = new Map<number, Row>();
  private readonly rowsByPart = new Map<number, Set<Row>>();
  private readonly changedParts = new Map<number, Part>();
  private readonly removed = new Map<number, number>();
  private readonly droppedParts = new Set<number>();
  private readonly heldIncidents = new Map<string, IncidentRecord>();
  private readonly removedIncidents = new Map<string, IncidentRecord>();
  /** Nothing later has reached the store. Listing what never did would grow for as long as the disk is full. */
  private readonly stored = { seq: 0, part: 0 };

  constructor(private readonly store: RowStore | null) {
    this.lastSeq = this.stored.seq = store?.lastSeq() ?? 0;
  }

  get hasChanges(): boolean {
    const { rows, changedParts, removed, droppedParts, heldIncidents } = this;
    return [rows, changedParts, removed, droppedParts, heldIncidents].some(({ size }) => size > 0);
  }

  /** Bytes on the disk for each byte of rows. Pages are never quite full, and the index takes room. */
  overhead(): number {
    const [written, isSettled] = [this.bytes - this.heldBytes, this.droppedParts.size === 0];
    if (this.store && isSettled && written > 0)
      this.lastOverhead = Math.min(Math.max(this.store.size() / written, 1), mostOverhead);
    return this.lastOverhead;
  }

  /** Reads the parts, with the changes that another ledger on the same store still held. */
  load(unsaved?: Changes): Part[] {
    const parts = new Map(this.store?.parts().map((part) => [part.id, part]));
    for (const id of parts.keys()) this.stored.part = Math.max(this.stored.part, id);
    for (const part of unsaved?.parts ?? []) parts.set(part.id, part);
    for (const id of unsaved?.droppedParts ?? []) parts.delete(id);
    for (const row of unsaved?.rows ?? []) this.hold(row);
    for (const record of unsaved?.removedIncidents ?? []) this.removeIncident(record);
    for (const record of unsaved?.incidents ?? []) this.saveIncident(record);
    for (const { bytes } of parts.values()) this.bytes += bytes;
    return [...parts.values()].sort((a, b) => a.id - b.id);
  }

  changed(part: Part, moreBytes: number = 0): void {
    part.bytes += moreBytes;
    this.bytes += moreBytes;
    this.changedParts.set(part.id, part);
  }

  /** The last of the parts is charged for it. */
  put(parts: Part[], entry: IndexEntry, body: string | null): void {
    const entries = new Map<number, IndexEntry>();
    for (const part of parts) {
      const own = part === parts.at(-1) ? entry : { ...entry, bytes: 0 };
      entries.set(part.id, own);
      this.changed(part, own.bytes);
    }
    this.removed.delete(entry.seq);
    this.hold({ seq: entry.seq, at: entry.at, body, entries });
  }

  remove(part: Part, { seq, bytes }: IndexEntry): void {
    this.changed(part, -bytes);
    const row = this.rows.get(seq);
    if (row) this.release(row, part.id);
    if (seq <= this.stored.seq) this.removed.set(seq, part.id);
  }

  drop(part: Part): void {
    this.bytes -= part.bytes;
    this.changedParts.delete(part.id);
    for (const row of this.rowsByPart.get(part.id) ?? []) this.release(row, part.id);
    if (part.id <= this.stored.part) this.droppedParts.add(part.id);
  }

  holds({ id }: Part): boolean {
    return this.rowsByPart.has(id);
  }

  /** In order. */
  entriesOf({ id }: Part): IndexEntry[] {
    const stored = id <= this.stored.part ? (this.store?.entriesOf(id) ?? []) : [];
    const held = [...(this.rowsByPart.get(id) ?? [])].flatMap(({ entries }) => entries.get(id) ?? []);
    const kept = stored.filter(({ seq }) => !this.removed.has(seq) && !this.rows.get(seq)?.entries.has(id));
    return [...kept, ...held].sort((a, b) => a.seq - b.seq);
  }

  read(seqs: number[]): Map<number, Observation> {
    const unheld = seqs.filter((seq) => this.rows.get(seq)?.body == null);
    const found = (unheld.length > 0 && this.store?.read(unheld)) || new Map<number, Observation>();
    for (const seq of seqs) {
      const body = this.rows.get(seq)?.body;
      if (body) found.set(seq, JSON.parse(body) as Observation);
    }
    return found;
  }

  saveIncident(record: IncidentRecord): void {
    this.heldIncidents.set(idOf(record), record);
  }

  /** It has turned out to be a part of an earlier one. */
  removeIncident(record: IncidentRecord): void {
    this.heldIncidents.delete(idOf(record));
    if (this.store) this.removedIncidents.set(idOf(record), record);
  }

  /** Those that overlap the range, oldest first. */
  incidents({ from, to }: Span, key?: string): IncidentRecord[] {
    const stored = (this.store?.incidents({ from, to }, key) ?? []).map(
      (each) => [idOf(each), each] as const,
    );
    return [
      ...new Map([
        ...stored.filter(([id]) => !this.removedIncidents.has(id)),
        ...this.heldIncidents,
      ]).values(),
    ]
      .filter(
        (record) =>
          record.from <= to && (record.to ?? Infinity) >= from && (key ?? record.key) === record.key,
      )
      .sort((a, b) => a.from - b.from);
  }

  /** The store forgets its own as it is written. */
  forgetIncidents(before: number): void {
    for (const [id, { to }] of this.heldIncidents)
      if ((to ?? Infinity) < before) this.heldIncidents.delete(id);
  }

  /** The oldest changes, up to about `most`. No row comes before its part, and what is new goes before deletions. */
  changes(most: number = Infinity): Changes {
    const parts = firstOf(this.changedParts.values(), most);
    // Or a kill could leave a part that is gone, with no row that says so.
    const ends = parts
      .flatMap((part) => ('gone' in part && part.gone ? [...(this.rowsByPart.get(part.id) ?? [])] : []))
      .filter(({ entries }) => [...entries.values()].some(({ state }) => state === states.gone));
    const oldest = firstOf(this.rows.values(), parts.length < this.changedParts.size ? 0 : most);
    const rows = [...new Set([...oldest, ...ends])];
    const removed = firstOf(this.removed, most - rows.length);
    const droppedParts = firstOf(this.droppedParts, (most - rows.length - removed.length) / rowsPerPart);
    const [incidents, removedIncidents] = [
      [...this.heldIncidents.values()],
      [...this.removedIncidents.values()],
    ];
    return { parts, rows, removed, droppedParts, incidents, removedIncidents };
  }

  /** If the store throws, nothing is lost: the next flush tries the same again. */
  flush(seenAt: number | null, most: number = Infinity): void {
    if (!this.store) return;
    const changes = this.changes(most);
    this.store.write(changes, seenAt === null ? null : Math.min(seenAt, this.firstLeftOutAt(changes)));
    for (const { id } of changes.parts) {
      this.changedParts.delete(id);
      this.stored.part = Math.max(this.stored.part, id);
    }
    for (const row of changes.rows) {
      this.stored.seq = Math.max(this.stored.seq, row.seq);
      for (const id of row.entries.keys()) this.release(row, id);
    }
    for (const [seq] of changes.removed) this.removed.delete(seq);
    for (const id of changes.droppedParts) this.droppedParts.delete(id);
    this.heldIncidents.clear();
    this.removedIncidents.clear();
  }

  /** The store is whole only up to there. A log's row may be an old one that was compacted. */
  private firstLeftOutAt({ rows }: Changes): number {
    const written = new Set(rows);
    for (const row of this.rows.values())
      if (!written.has(row) && [...row.entries.values()][0]?.subject !== 'log') return row.at;
    return Infinity;
  }

  private hold(row: Row): void {
    this.rows.set(row.seq, row);
    this.heldBytes += row.body?.length ?? 0;
    for (const id of row.entries.keys())
      this.rowsByPart.set(id, (this.rowsByPart.get(id) ?? new Set<Row>()).add(row));
  }

  private release(row: Row, part: number): void {
    row.entries.delete(part);
    const others = this.rowsByPart.get(part);
    others?.delete(row);
    if (others?.size === 0) this.rowsByPart.delete(part);
    if (row.entries.size === 0 && this.rows.delete(row.seq)) this.heldBytes -= row.body?.length ?? 0;
  }
}
