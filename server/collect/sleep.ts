import { FRESHNESS, TICK_MS } from './limits';
import { every } from './scope';

/** Notices that the process was not running for a while, as when a laptop sleeps. */
export class SleepDetector {
  private awakeAt = Date.now();
  private onWake: ((asleepSince: number) => void) | null = null;

  start(signal: AbortSignal, onWake: (asleepSince: number) => void): void {
    this.awakeAt = Date.now();
    this.onWake = (asleepSince) => !signal.aborted && onWake(asleepSince);
    every(TICK_MS, signal, () => this.check());
  }

  /** Whatever runs first on waking must call this, since it may come before the timer. */
  check(): void {
    const before = this.awakeAt;
    this.awakeAt = Date.now();
    if (this.awakeAt - before > FRESHNESS.sleepMs) this.onWake?.(before);
  }
}
