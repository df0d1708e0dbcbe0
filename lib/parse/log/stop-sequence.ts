import type { LogRecord, Milestone } from './record';

const managerStops = /^Stopping and waiting for /i;
const managerStopped = /^Wait completed, /i;
const startsAnew = /^(?:manager-starting|(?:server|source|election)-started)$/;

/**
 * controller-runtime takes a cancelled wait for a finished one, so a loop that never synced logs
 * `Starting workers` while its manager stops. This reads that line as part of the shutdown.
 */
export class StopSequence {
  private isUnderWay = false;

  read({ message }: LogRecord, milestone: Milestone | null): Milestone | null {
    if (milestone === null) return null;
    if (managerStops.test(message)) this.isUnderWay = true;
    else if (managerStopped.test(message) || startsAnew.test(milestone.kind)) this.isUnderWay = false;
    return this.isUnderWay && milestone.kind === 'workers-started' ? { kind: 'shutdown' } : milestone;
  }
}
