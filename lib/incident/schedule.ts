import { isRoutine } from '../frameworks/read/routine';
import type { Observation } from '../observations/observation';
import type { Verdict } from '../view/entry';

/** Of the time since the last change. Where nothing at all arrives, only a rule's own timer can run out. */
const strides = { amongReadings: 0.2, inSilence: 1 };
const shortestStrideMs = 1000;

/** Changes come in bursts, and the model is whole only after one. */
const burstMs = { pause: 1000, longest: 5000 };

/** A line or an event may be the first sign of trouble after a long calm. */
const afterWordsMs = 30_000;
const mostRowsUnjudged = 100;

function isChangeOfState(observation: Observation): boolean {
  if (observation.type === 'event') return observation.event.count <= 1;
  return ['workload', 'workload-gone', 'revisions', 'pod', 'pod-gone'].includes(observation.type);
}

function mayComplain(observation: Observation): boolean {
  if (observation.type === 'log') return observation.lines.some(({ text }) => !isRoutine(text));
  return observation.type === 'event';
}

/** When a replay next judges one controller: soon after a change, and ever more rarely without one. */
export class Schedule {
  dueAt = Infinity;
  private changedAt = -Infinity;
  private steppedAt = -Infinity;
  private burstSince: number | null = null;
  private rowsUnjudged = 0;
  private verdict: Verdict | undefined;

  note(observation: Observation, at: number): void {
    if (isChangeOfState(observation)) return this.noteChange(at);
    if (this.burstSince !== null) return;
    const longestMs =
      ++this.rowsUnjudged >= mostRowsUnjudged ? 0 : mayComplain(observation) ? afterWordsMs : Infinity;
    const strideMs = Math.min(longestMs, (this.steppedAt - this.changedAt) * strides.amongReadings);
    const dueAt = this.steppedAt + Math.max(shortestStrideMs, Math.round(strideMs));
    this.dueAt = Math.min(this.dueAt, Math.max(at, dueAt));
  }

  noteChange(at: number): void {
    this.changedAt = at;
    this.burstSince ??= at;
    this.dueAt = Math.max(at, Math.min(at + burstMs.pause, this.burstSince + burstMs.longest));
  }

  noteStep(at: number, verdict: Verdict | undefined): void {
    if (verdict !== this.verdict) this.changedAt = at;
    this.verdict = verdict;
    this.steppedAt = at;
    this.burstSince = null;
    this.rowsUnjudged = 0;
    this.dueAt = at + Math.max(shortestStrideMs, Math.round((at - this.changedAt) * strides.inSilence));
  }
}
