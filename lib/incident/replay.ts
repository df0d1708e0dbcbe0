import { controllerKey, type ControllerKey } from '../observations/key';
import type { Observation } from '../observations/observation';
import { ClusterModel } from '../present/cluster-model';
import { Follower } from './follower';
import type { IncidentRecord } from './record';
import { Schedule } from './schedule';

/** In rows folded. A step costs as much as many. */
const work = { betweenBreaths: 1000, ofStep: 20 };

function keyOf(observation: Observation): ControllerKey | null {
  if (observation.type === 'workload') return controllerKey(observation.workload);
  return 'controller' in observation ? observation.controller : null;
}

/** Whether it may take controllers out of sight, or bring them back. */
function changesSight(observation: Observation): boolean {
  if (observation.type === 'blind-spot') return observation.spot.resource === 'pods';
  return ['connected', 'disconnected', 'blind-spot-cleared'].includes(observation.type);
}

class Replay {
  readonly records = new Map<string, IncidentRecord>();
  private readonly model = new ClusterModel();
  private readonly followed = new Map<ControllerKey, { follower: Follower; schedule: Schedule }>();
  private clock = -Infinity;
  private nextDueAt = Infinity;
  private workDone = 0;

  *take(observation: Observation): Generator<void, void> {
    const at = Math.max(this.clock, observation.at);
    const key = keyOf(observation);
    if (key === null && changesSight(observation)) {
      const lastSeenAt = observation.type === 'disconnected' ? (observation.since ?? at) : at;
      if (observation.type !== 'blind-spot-cleared') yield* this.stepAll(Math.max(this.clock, lastSeenAt));
      for (const { schedule } of this.followed.values()) schedule.noteChange(at);
      this.nextDueAt = at;
    } else if (at > this.nextDueAt) yield* this.stepDue(at);
    if (observation.type === 'workload-gone') this.step(observation.controller, at);

    this.clock = at;
    this.model.apply(observation);
    if (key !== null) this.note(key, observation, at);
    // The model keeps only so many that are gone, and this one may be back before its next step.
    if (observation.type === 'workload-gone') this.step(observation.controller, at);
    if (this.isTired(1)) yield;
  }

  *stepAll(at: number): Generator<void, void> {
    yield* this.stepDue(at);
    for (const key of this.followed.keys()) {
      this.step(key, at);
      if (this.isTired(work.ofStep)) yield;
    }
  }

  *finish(endsAt: number): Generator<void, void> {
    yield* this.stepAll(Math.max(this.clock, endsAt));
  }

  private note(key: ControllerKey, observation: Observation, at: number): void {
    if (observation.type === 'workload' && !this.followed.has(key)) {
      this.followed.set(key, { follower: new Follower(key), schedule: new Schedule() });
      // Its being in sight counts from here, and not from the end of the burst.
      this.step(key, at);
    }
    const schedule = this.followed.get(key)?.schedule;
    schedule?.note(observation, at);
    this.nextDueAt = Math.min(this.nextDueAt, schedule?.dueAt ?? Infinity);
  }

  private *stepDue(before: number): Generator<void, void> {
    this.nextDueAt = Infinity;
    for (const [key, { schedule }] of this.followed) {
      while (schedule.dueAt < before) {
        this.step(key, schedule.dueAt);
        if (this.isTired(work.ofStep)) yield;
      }
      this.nextDueAt = Math.min(this.nextDueAt, schedule.dueAt);
    }
  }

  private step(key: ControllerKey, at: number): void {
    const followed = this.followed.get(key);
    if (!followed) return;
    const { follower, schedule } = followed;
    const changed = follower.step(this.model, at);
    for (const record of [...changed, follower.record])
      if (record) this.records.set(`${record.from} ${key}`, record);
    schedule.noteStep(at, this.model.standing(key, at)?.entry.verdict);
    this.nextDueAt = Math.min(this.nextDueAt, schedule.dueAt);
  }

  private isTired(cost: number): boolean {
    this.workDone += cost;
    if (this.workDone < work.betweenBreaths) return false;
    this.workDone = 0;
    return true;
  }
}

/** The incidents in stored observations, oldest first. It yields often, so that the caller can do other work. */
export function* replayIncidents(
  observations: Iterable<Observation>,
  endsAt: number,
): Generator<void, IncidentRecord[]> {
  const replay = new Replay();
  for (const observation of observations) yield* replay.take(observation);
  yield* replay.finish(endsAt);
  return [...replay.records.values()].sort((a, b) => a.from - b.from);
}
