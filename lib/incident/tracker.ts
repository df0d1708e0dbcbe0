import type { ControllerKey } from '../observations/key';
import type { ClusterModel } from '../present/cluster-model';
import { Follower } from './follower';
import type { IncidentRecord } from './record';
import { reopenMs } from './trouble';

const refreshMs = 60_000;

/** Without a step for this long, whyz was not looking. */
const longestPauseMs = 90_000;

/** Finds the incidents in a model that it is shown again and again. */
export class IncidentTracker {
  private readonly followers = new Map<ControllerKey, Follower>();
  private readonly returnedAt = new WeakMap<Follower, number>();
  private steppedAt = -Infinity;

  /** Goes on from the newest of each controller's records. */
  constructor(latest: IncidentRecord[]) {
    for (const record of latest.toSorted((a, b) => a.from - b.from)) this.resume(record);
  }

  /** Goes on from this record of one controller, in place of its own. */
  resume(record: IncidentRecord): void {
    this.followers.set(record.key, new Follower(record.key, record));
  }

  /** The records to save: those that opened, worsened, ended or reopened, and each open one once a minute. */
  step(model: ClusterModel, now: number): IncidentRecord[] {
    const wasPaused = now - this.steppedAt > longestPauseMs;
    this.steppedAt = now;
    const present = new Set(model.keys());
    for (const key of present) if (!this.followers.has(key)) this.followers.set(key, new Follower(key));

    const records: IncidentRecord[] = [];
    for (const [key, follower] of this.followers) {
      if (wasPaused) follower.loseSight();
      const changed = follower.step(model, now);
      const { record } = follower;
      const isDue = record?.to === null && now - (this.returnedAt.get(follower) ?? -Infinity) > refreshMs;
      if (isDue && !changed.includes(record)) changed.push(record);
      if (changed.length > 0) this.returnedAt.set(follower, now);
      records.push(...changed);
      if (!present.has(key) && !this.isRecent(record)) this.followers.delete(key);
    }
    return records;
  }

  /** Each controller's newest record, if it is open or may yet reopen. */
  latest(): IncidentRecord[] {
    return [...this.followers.values()].flatMap(({ record }) =>
      record && this.isRecent(record) ? record : [],
    );
  }

  private isRecent(record: IncidentRecord | null): boolean {
    return record !== null && (record.to === null || this.steppedAt - record.to <= reopenMs);
  }
}
