import type { ControllerKey } from '../../lib/observations/facts';
import type { ServerMessage } from '../../lib/stream/messages';
import type { ControllerEntry } from '../../lib/view/entry';
import type { Report } from '../feed/report';

/** Finds what differs from the previous report. The board keeps an unchanged entry's identity. */
export class ChangeTracker {
  private entries = new Map<ControllerKey, ControllerEntry>();
  private source = '';

  /** Null when nothing has changed. */
  changesIn({ now, source, controllers }: Report): ServerMessage | null {
    const entries = new Map(controllers.map((entry) => [entry.key, entry]));
    const changed = controllers.filter((entry) => this.entries.get(entry.key) !== entry);
    const removed = [...this.entries.keys()].filter((key) => !entries.has(key));
    const sourceText = JSON.stringify(source);
    const sourceChanged = sourceText !== this.source;
    this.entries = entries;
    this.source = sourceText;

    if (changed.length === 0 && removed.length === 0 && !sourceChanged) return null;
    return { type: 'changes', now, ...(sourceChanged && { source }), controllers: changed, removed };
  }
}
