import type { Attention } from '../../lib/observations/observation';
import { onAbort } from '../system/deadline';
import { TokenBucket, type Rate } from '../system/token-bucket';

/** `slow` is for an endpoint that dawdled last time: all such together get a quarter of the slots. */
export type Priority = Attention | 'slow';

export interface BudgetLimits extends Rate {
  concurrency: number;
}

interface Waiter {
  priority: Priority;
  ticket: number;
  start(): void;
}

/** One turn in this many goes to whoever has waited longest, so that a storm starves nobody. */
const FAIR_TURN = 5;

/** Bounds the rate and the concurrency of requests, and serves the most urgent first. */
export class Budget {
  private readonly queues: Record<Priority, Set<Waiter>> = {
    urgent: new Set(),
    active: new Set(),
    steady: new Set(),
    slow: new Set(),
  };
  private readonly tokens: TokenBucket;
  private running = 0;
  private runningSlow = 0;
  private tickets = 0;
  private turns = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly limits: BudgetLimits) {
    this.tokens = new TokenBucket(limits);
  }

  /** Rejects, without running the task, if the signal fires before its turn. */
  async run<Result>(priority: Priority, signal: AbortSignal, task: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    await this.turn(priority, signal);
    try {
      return await task();
    } finally {
      this.running--;
      if (priority === 'slow') this.runningSlow--;
      this.dispatch();
    }
  }

  private turn(priority: Priority, signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const start = (): void => {
        forget();
        resolve();
      };
      const waiter = { priority, ticket: this.tickets++, start };
      const forget = onAbort(signal, () => {
        this.queues[priority].delete(waiter);
        reject(new Error('Cancelled while waiting for its turn.'));
        this.dispatch();
      });
      this.queues[priority].add(waiter);
      this.dispatch();
    });
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    const { concurrency } = this.limits;
    for (let waiter = this.next(); waiter && this.running < concurrency; waiter = this.next()) {
      if (!this.tokens.take()) {
        this.timer = setTimeout(() => this.dispatch(), this.tokens.msUntilNext());
        return;
      }
      this.queues[waiter.priority].delete(waiter);
      this.turns++;
      this.running++;
      if (waiter.priority === 'slow') this.runningSlow++;
      waiter.start();
    }
  }

  private next(): Waiter | undefined {
    const { urgent, active, steady, slow } = this.queues;
    const slowHasRoom = this.runningSlow < Math.ceil(this.limits.concurrency / 4);
    const heads = [urgent, active, steady, ...(slowHasRoom ? [slow] : [])].flatMap(
      (queue) => queue.values().next().value ?? [],
    );
    if (this.turns % FAIR_TURN === FAIR_TURN - 1) heads.sort((a, b) => a.ticket - b.ticket);
    return heads[0];
  }
}
