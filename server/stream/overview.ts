import type { ControllerKey } from '../../lib/observations/key';
import type { SourceStatus } from '../../lib/view/source';
import type { Batch } from './batch';
import type { Row } from './change-tracker';
import { urgencies, type Pace, type Urgency } from './pace';
import { withFields } from './version';

/** However much news there is, one routine change goes this often, so that no row stands still for good. */
const routineTurnMs = 2000;

/** The list of controllers as one browser has it, and what that still lacks. */
export class Overview {
  private readonly sent: Map<ControllerKey, Row>;
  /** The longest waiting first. Only an entry's latest state is ever sent. */
  private readonly waiting = new Map<ControllerKey, Urgency>();
  private routineTurnAt = 0;
  private source: SourceStatus;
  private sourceText: string;

  /** From the batch whose snapshot the browser was sent. */
  constructor({ rows, moment, sourceText }: Batch) {
    this.sent = new Map(rows);
    this.source = moment.source;
    this.sourceText = sourceText;
  }

  /** A `changes` message with as much as the pace allows, or null. */
  update(batch: Batch, pace: Pace | null, patches: boolean): string | null {
    const { rows, sourceText, moment } = batch;
    const { now, source } = moment;
    for (const key of batch.changed) this.waiting.set(key, urgencyOf(this.sent.get(key), rows.get(key)));
    this.giveRoutineItsTurn(batch.realNow);
    // A page that says "connected" or "surveyed" must not show rows from before that.
    const turned = source.connection !== this.source.connection || source.surveyed !== this.source.surveyed;
    const sourceChanged = sourceText !== this.sourceText;
    this.source = source;
    this.sourceText = sourceText;

    const [whole, patched, removed]: [string[], string[], ControllerKey[]] = [[], [], []];
    for (const urgency of urgencies) {
      for (const [key, its] of this.waiting) {
        if (its !== urgency) continue;
        const [before, row] = [this.sent.get(key), rows.get(key)];
        const limit = turned || !before || !row ? null : pace;
        if (limit?.allows('overview', urgency) === false) continue;
        this.waiting.delete(key);
        if (!row) {
          if (this.sent.delete(key)) removed.push(key);
          continue;
        }
        this.sent.set(key, row);
        const patch = patches && before ? row.version.patchFrom(before.version) : null;
        const text = patch === null ? row.version.text : withFields({ key }, { patch });
        (patch === null ? whole : patched).push(text);
        limit?.spend('overview', text, !patches && urgency !== 'routine');
      }
    }
    if (whole.length + patched.length + removed.length === 0 && !sourceChanged) return null;
    const head = { type: 'changes', now, ...(sourceChanged && { source }), removed };
    pace?.spend('overview', JSON.stringify(head));
    return withFields(head, {
      controllers: `[${whole.join()}]`,
      ...(patched.length > 0 && { patched: `[${patched.join()}]` }),
    });
  }

  private giveRoutineItsTurn(realNow: number): void {
    if (realNow < this.routineTurnAt) return;
    this.routineTurnAt = realNow + routineTurnMs;
    const [key] = [...this.waiting].find(([, urgency]) => urgency === 'routine') ?? [];
    if (key !== undefined) this.waiting.set(key, 'urgent');
  }
}

function newsIn({ entry: { restarts, ready, desired, warnings, rollout } }: Row): string {
  return [restarts, ready, desired, rollout?.state, ...warnings.map(({ id }) => id)].join();
}

function urgencyOf(before: Row | undefined, after: Row | undefined): Urgency {
  if (!before || !after) return 'urgent';
  const [was, is] = [before.entry, after.entry];
  if (was.verdict !== is.verdict || was.cause?.id !== is.cause?.id) return 'urgent';
  return newsIn(before) === newsIn(after) ? 'routine' : 'news';
}
