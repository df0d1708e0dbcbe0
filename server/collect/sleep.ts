import { FRESHNESS, TICK_MS } from './limits';
import { every } from '../system/deadline';

/** More than the moments around a sleep can take. */
const BUSY_CPU_MS = 3 * TICK_MS;

/** Notices that the process was not running for a while, as when a laptop sleeps. */
export class SleepDetector {
  private awakeAt = Date.now();
  private cpu = { at: Date.now(), usage: process.cpuUsage() };
  private onWake: ((asleepSince: number, wasBusy: boolean) => void) | null = null;

  start(signal: AbortSignal, onWake: (asleepSince: number, wasBusy: boolean) => void): void {
    this.awakeAt = Date.now();
    this.onWake = (asleepSince, wasBusy) => !signal.aborted && onWake(asleepSince, wasBusy);
    every(TICK_MS, signal, () => this.check());
  }

  /** Whatever runs first on waking must call this, since it may come before the timer. */
  check(): void {
    const before = this.awakeAt;
    this.awakeAt = Date.now();
    if (this.awakeAt - this.cpu.at < TICK_MS) return;
    const { user, system } = process.cpuUsage(this.cpu.usage);
    this.cpu = { at: this.awakeAt, usage: process.cpuUsage() };
    if (this.awakeAt - before > FRESHNESS.sleepMs)
      this.onWake?.(before, (user + system) / 1000 > BUSY_CPU_MS);
  }
}
