import type { ControllerKey } from '../../lib/observations/key';
import type { Attention, Observation } from '../../lib/observations/observation';
import type { Question } from '../../lib/observations/questions';
import { ClusterModel, type Standing } from '../../lib/present/cluster-model';
import { SleepDetector } from '../collect/sleep';
import type { Feed, Moment } from './feed';

/** A model on the wall clock, which the collectors fill and ask where to look. */
export class LiveFeed implements Feed {
  /** Checked before each reading, so that none takes the time asleep for time observed. */
  readonly sleep = new SleepDetector();
  /** Whether the cluster has this workload, controller or not. The collectors set it. */
  exists: (key: ControllerKey) => boolean = () => false;
  private stoppedAt: number | null = null;
  protected model = new ClusterModel();
  protected readonly holds = new Set<{ key: ControllerKey; attempt: string | null }>();

  /** For a caller that has stopped the collectors, and goes on reading. */
  stopClock(): void {
    this.stoppedAt = Date.now();
  }

  nameContext(name: string): void {
    this.model.kubeContext = name;
  }

  apply(observation: Observation): void {
    this.model.apply(observation);
  }

  attention(key: ControllerKey, podUid: string): Attention {
    this.sleep.check();
    const deserved = this.model.attention(key, podUid, Date.now());
    if (deserved !== 'steady') return deserved;
    return [...this.holds].some((hold) => hold.key === key) ? 'active' : 'steady';
  }

  sample(key: ControllerKey): Set<string> | null {
    const opened = [...this.holds].flatMap((hold) => (hold.key === key ? (hold.attempt ?? []) : []));
    return this.model.sample(key, opened);
  }

  questions(key: ControllerKey): Question[] {
    this.sleep.check();
    return this.model.questions(key, Date.now());
  }

  keys(): ControllerKey[] {
    return this.model.keys();
  }

  standing(key: ControllerKey): Standing | null {
    this.sleep.check();
    return this.model.standing(key, this.stoppedAt ?? Date.now());
  }

  current(): Moment {
    this.sleep.check();
    return {
      model: this.model,
      now: this.stoppedAt ?? Date.now(),
      source: { ...this.model.status(), recording: null },
    };
  }

  holdOpen(key: ControllerKey, attempt: string | null = null): () => void {
    const hold = { key, attempt };
    this.holds.add(hold);
    return () => void this.holds.delete(hold);
  }
}
