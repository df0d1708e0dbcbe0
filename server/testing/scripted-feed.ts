import type { ControllerKey } from '../../lib/observations/key';
import { sourceOf } from '../../lib/testing/views';
import type { AttemptDetail, ControllerDetail, LogEntry } from '../../lib/view/detail';
import type { ControllerEntry } from '../../lib/view/entry';
import type { Feed, Moment } from '../feed/feed';

/** A feed whose answers a test sets directly. */
export class ScriptedFeed implements Feed {
  entries: ControllerEntry[] = [];
  source = sourceOf();
  lines: LogEntry[] = [];
  held: ControllerKey[] = [];
  private model: Moment['model'] = {
    entries: () => this.entries,
    detail: (key, attempt) => this.detail(key, attempt ?? 'latest'),
    outline: () => null,
    log: () => this.lines,
  };

  current(): Moment {
    return { model: this.model, now: 1000, source: this.source };
  }

  holdOpen(key: ControllerKey): () => void {
    this.held.push(key);
    return () => void this.held.splice(this.held.indexOf(key), 1);
  }

  startOver(): void {
    this.model = { ...this.model };
  }

  private detail(key: ControllerKey, attempt: string): ControllerDetail | null {
    const entry = this.entries.find((candidate) => candidate.key === key);
    if (!entry) return null;
    // The server reads nothing of the focus but its id.
    const focus = { id: attempt } as AttemptDetail;
    return {
      ...entry,
      pickedBecause: [],
      settingErrors: [],
      advice: [],
      pods: [],
      leases: [],
      handovers: [],
      rollout: null,
      trend: [],
      groups: [],
      attempts: [],
      focus,
    };
  }
}
