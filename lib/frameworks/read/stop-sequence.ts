import type { LogRecord } from '../../parse/log/record';
import type { Milestone } from './framework';
import { phrase } from './registry';

const [begins, ends] = [phrase('stopBegins'), phrase('stopEnds')];
const startsAnew = /^(?:manager-starting|(?:server|source|election)-started)$/;

/**
 * A manager may take a cancelled wait for a finished one, so that a loop which never synced starts its
 * workers while the manager stops. This reads that line as part of the shutdown.
 */
export class StopSequence {
  private isUnderWay = false;

  read({ message }: LogRecord, milestone: Milestone | null): Milestone | null {
    if (milestone === null) return null;
    if (begins.test(message)) this.isUnderWay = true;
    else if (ends.test(message) || startsAnew.test(milestone.kind)) this.isUnderWay = false;
    return this.isUnderWay && milestone.kind === 'workers-started' ? { kind: 'shutdown' } : milestone;
  }
}
