import { onAbort } from '../system/deadline';
import type { ApiError } from '../cluster/errors';
import type { ResourceAccess } from '../collect/blind-spots';
import type { Context } from '../collect/context';
import { reasonOf } from '../system/errors';
import { FRESHNESS } from '../collect/limits';

/** Errors that retrying may cure keep the first list waiting only this many times. */
const FAILURES_TOLERATED = 2;

/** Shows a blind spot for as long as one watch is behind, with the age of what it last knew. */
export class WatchHealth {
  private listed = false;
  private behindSince: number | null = null;
  private overdue = false;
  private error: ApiError | null = null;
  private failures = 0;
  private graceTimer: NodeJS.Timeout | undefined;
  private settleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: Pick<Context, 'blindSpots' | 'apiHealth'>,
    private readonly access: ResourceAccess,
    private readonly optional: boolean,
    private readonly signal: AbortSignal,
  ) {
    onAbort(signal, () => this.stopTimers());
  }

  /** One that never had data, or is refused, is not worth waiting for. */
  get isCurrent(): boolean {
    return this.behindSince === null || this.error?.kind === 'forbidden';
  }

  synced(): void {
    this.listed = true;
  }

  /** A watch can open and fail at once, and one that works first replays what was missed. */
  watching(): void {
    if (this.behindSince === null && this.error === null) return;
    this.stopTimers();
    this.settleTimer = setTimeout(() => {
      this.behindSince = this.error = null;
      this.overdue = false;
      this.failures = 0;
      this.context.blindSpots.release(this.access, this.signal);
    }, FRESHNESS.settleMs);
  }

  interrupted(currentAt: number): void {
    clearTimeout(this.settleTimer);
    if (!this.listed) return;
    this.behindSince ??= currentAt;
    this.graceTimer ??= setTimeout(() => {
      this.overdue = true;
      this.announce();
    }, FRESHNESS.graceMs);
  }

  /** True when it is no use waiting for the first list. */
  failed(error: ApiError): boolean {
    const { apiHealth } = this.context;
    this.error = error;
    const mayBeOutage = ['network', 'timeout', 'unauthorized'].includes(error.kind);
    if (mayBeOutage && apiHealth.isUp) apiHealth.checkNow();
    if (mayBeOutage && !apiHealth.isUp) return false;
    this.overdue ||= ++this.failures > FAILURES_TOLERATED || error.kind === 'forbidden' || this.isAbsent();
    this.announce();
    return this.overdue;
  }

  announce(): void {
    const { access, context, error, signal } = this;
    const staleSince = this.behindSince ?? undefined;
    if (error?.kind === 'forbidden') {
      if (!this.optional) context.blindSpots.forbidden(access, signal, staleSince);
    } else if (this.overdue && !this.isAbsent() && context.apiHealth.isUp) {
      const reason = error ? reasonOf(error) : 'Its watch was interrupted, and has yet to resume.';
      context.blindSpots.failing(access, signal, reason, staleSince);
    }
  }

  private isAbsent(): boolean {
    return this.optional && this.error?.kind === 'not-found';
  }

  private stopTimers(): void {
    clearTimeout(this.graceTimer);
    clearTimeout(this.settleTimer);
    this.graceTimer = undefined;
  }
}
