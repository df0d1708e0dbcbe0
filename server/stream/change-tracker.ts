import type { ControllerKey } from '../../lib/observations/key';
import type { ControllerEntry } from '../../lib/view/entry';
import { Version } from './version';

export interface Row {
  entry: ControllerEntry;
  version: Version;
}

/** Finds which entries differ from the last time. The model keeps an unchanged entry's identity. */
export class ChangeTracker {
  readonly rows = new Map<ControllerKey, Row>();

  /** The keys of those that changed, came or went. */
  update(entries: ControllerEntry[]): ControllerKey[] {
    const changed = entries.filter((entry) => this.rows.get(entry.key)?.entry !== entry);
    for (const entry of changed) this.rows.set(entry.key, { entry, version: new Version(entry) });
    const keys = changed.map(({ key }) => key);
    if (this.rows.size === entries.length) return keys;

    const present = new Set(entries.map(({ key }) => key));
    const removed = [...this.rows.keys()].filter((key) => !present.has(key));
    for (const key of removed) this.rows.delete(key);
    return [...keys, ...removed];
  }
}
