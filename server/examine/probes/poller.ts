import type { NextStep } from '../../../lib/observations/observation';
import { PodUnreachable } from '../../reach/errors';
import type { Context } from '../../collect/context';
import { reasonOf } from '../../system/errors';
import { PROBES, TICK_MS } from '../../collect/limits';
import type { WatchedRun } from '../run';
import type { Release } from '../../collect/initial-list';
import type { Loss, Outcome } from './outcome';

export interface Probe {
  signal: 'readyz' | 'metrics';
  /** Null for a container that is not expected to have this signal. */
  read(): Promise<Outcome | null>;
  /** True while asking again would cost the pod too much. */
  isResting?(podChanged: boolean): boolean;
}

export function lastingLoss(why: string, remedy: NextStep | null): Loss {
  return { type: 'signal-lost', why, remedy, lasting: true };
}

export function passingLoss(why: string): Loss {
  return { type: 'signal-lost', why, remedy: null, lasting: false };
}

/** Reads one signal of one run, as often as its pod's attention asks and never twice at once. */
export class Poller {
  private polling = false;
  private polledAt = 0;
  private last: Outcome | null = null;
  /** A poll that was asked for, and that the initial list waits on. */
  private asked: Release | null = null;

  constructor(
    private readonly context: Context,
    private readonly run: WatchedRun,
    private readonly probe: Probe,
    private readonly signal: AbortSignal,
  ) {
    this.pollSoon();
  }

  pollSoon(): void {
    this.asked ??= this.context.initialList.expect('look', this.signal, this.run.pod.fact.namespace);
  }

  pollIfAsked(): void {
    if (this.asked) void this.poll();
  }

  pollUnlessAnswering(): void {
    if (this.last !== null && this.last.type !== 'signal-lost') return;
    this.pollSoon();
    this.pollIfAsked();
  }

  tick(): void {
    const lasting = this.last?.type === 'signal-lost' && this.last.lasting;
    const intervalMs = PROBES.intervalMs[lasting ? 'steady' : this.run.attention];
    // Ticks jitter, and one that comes a little early must not cost a whole interval.
    if (Date.now() - this.polledAt >= intervalMs - TICK_MS / 2) void this.poll();
  }

  private async poll(): Promise<void> {
    if (this.polling || this.signal.aborted) return;
    const release = this.asked;
    this.asked = null;
    if (this.probe.isResting?.(release !== null)) return release?.();
    this.polling = true;
    this.polledAt = Date.now();
    const outcome = await this.probe.read().catch((error: unknown) => lossFrom(error));
    this.polling = false;
    if (outcome !== null && !this.signal.aborted) this.send(outcome);
    this.last = outcome;
    this.pollIfAsked();
    release?.();
  }

  private send(outcome: Outcome): void {
    const about = { controller: this.run.controller.key, run: this.run.ref };
    if (outcome.type !== 'signal-lost') return this.context.report({ ...outcome, ...about });
    const { why, remedy, lasting, isCovered } = outcome;
    const { signal } = this.probe;
    // Each silence of /readyz is a sample of a hang. Other losses are news only once.
    const repeated = this.last?.type === 'signal-lost' && this.last.why === why && !this.last.isCovered;
    if (isCovered || (repeated && (lasting || signal !== 'readyz'))) return;
    this.context.report({ type: 'signal-lost', signal, why, remedy, ...about });
  }
}

export function lossFrom(error: unknown): Loss {
  const lasting = error instanceof PodUnreachable && ['forbidden', 'too-large'].includes(error.kind);
  return lasting ? lastingLoss(reasonOf(error), null) : passingLoss(reasonOf(error));
}
