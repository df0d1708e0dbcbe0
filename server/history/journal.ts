import { LRUCache } from 'lru-cache';
import type { Observation } from '../../lib/observations/observation';
import { Catalog, type ControllerPart, type Part, type PodPart, type RunPart } from './catalog';
import { partsFor, type Filer } from './filing';
import { indexEntry, stageSubject, type IndexEntry } from './index-entry';
import { Ledger, type Changes, type RowStore } from './ledger';
import { SeriesSet } from './series';

/** More than the parts that 500 controllers write to. */
const openParts = { max: 5000, ttl: 300_000, updateAgeOnGet: true };

/** Observations filed by what they are about, so that each subject can be read, bounded and dropped alone. */
export class Journal implements Filer {
  readonly ledger: Ledger;
  readonly catalog: Catalog;
  private readonly open = new LRUCache<Part, SeriesSet>(openParts);
  private lastPart: number;

  constructor(store: RowStore | null = null, unsaved?: Changes) {
    this.ledger = new Ledger(store);
    const parts = this.ledger.load(unsaved);
    this.catalog = new Catalog(parts);
    this.lastPart = parts.at(-1)?.id ?? 0;
  }

  add(observation: Observation): void {
    const body = JSON.stringify(observation);
    const { parts, entry } = this.file(++this.ledger.lastSeq, observation, body);
    const [part] = parts;
    if (!part) return;
    // Before the row is put, or a set that is made now would list it twice.
    const series = entry.subject === stageSubject ? null : this.seriesOf(part);
    this.ledger.put(parts, entry, body);
    series?.add(entry);
  }

  /** Files a row that is in the store already, and thins nothing. */
  adopt(seq: number, observation: Observation, body: string): void {
    const { parts, entry } = this.file(seq, observation, body);
    if (parts.length > 0) this.ledger.put(parts, entry, null);
  }

  seriesOf(part: Part): SeriesSet {
    const series = this.open.get(part) ?? new SeriesSet(this.ledger, part);
    this.open.set(part, series);
    return series;
  }

  /** Lets go of the index of the parts that nothing writes to any more. */
  closeIdleParts(): void {
    this.open.purgeStale();
  }

  create(...[fields, at]: Parameters<Filer['create']>): void {
    // With the spread first, V8 gives each part a hidden class of its own, and every pass over them is slow.
    const part = { id: ++this.lastPart, firstAt: at, lastAt: at, bytes: 0, ...fields };
    this.catalog.add(part);
    this.ledger.changed(part);
  }

  touch(part: Part, at: number): void {
    part.firstAt = Math.min(part.firstAt, at);
    part.lastAt = Math.max(part.lastAt, at);
    this.ledger.changed(part);
  }

  drop(part: ControllerPart | PodPart | RunPart): void {
    this.open.delete(part);
    this.catalog.delete(part);
    this.ledger.drop(part);
  }

  private file(seq: number, observation: Observation, body: string): { parts: Part[]; entry: IndexEntry } {
    const entry = indexEntry(seq, observation, body);
    const parts = partsFor(this, observation, entry);
    if (observation.type === 'pod' && parts[0]?.kind === 'run') entry.subject = stageSubject;
    for (const part of parts) this.touch(part, entry.at);
    return { parts, entry };
  }
}
