import { Board } from '../board/board';
import type { ContainerFact, LeaseFact, PodFact, WorkloadFact } from '../observations/facts';
import { controllerKey } from '../observations/key';
import type { Observation, Undated } from '../observations/observation';
import type { ControllerDetail } from '../view/detail';
import type { ControllerEntry } from '../view/entry';
import { epoch, workloadFact } from './facts';
import { StoryPod } from './story-pod';

/** Tells a Board what happens to one controller, step by step, on a clock of its own. */
export class Story {
  readonly board = new Board();
  readonly key: string;
  now = epoch;

  constructor(workload: Partial<WorkloadFact> = {}) {
    const fact = workloadFact(workload);
    this.key = controllerKey(fact);
    this.observe({ type: 'connected', cluster: 'test' });
    this.observe({ type: 'workload', workload: fact });
  }

  observe(observation: Undated): void {
    this.board.apply({ ...observation, at: this.now });
  }

  pod(
    name: string = 'db-operator-a',
    container: Partial<ContainerFact> = {},
    pod: Partial<PodFact> = {},
  ): StoryPod {
    return new StoryPod(this, name, container, pod);
  }

  wait(seconds: number): this {
    this.now += seconds * 1000;
    return this;
  }

  lease(holder: string | null, change: Partial<LeaseFact> = {}): void {
    const times = { acquiredAt: this.now, renewedAt: this.now, durationMs: 15_000 };
    this.observe({
      type: 'lease',
      controller: this.key,
      lease: { namespace: 'db', name: 'db-lock', holder, ...times, ...change },
    });
  }

  entry(): ControllerEntry {
    const entry = this.board.entries(this.now).find(({ key }) => key === this.key);
    if (!entry) throw new Error(`${this.key} is not on the board`);
    return entry;
  }

  detail(attempt: string | null = null): ControllerDetail {
    const detail = this.board.detail(this.key, attempt, this.now);
    if (!detail) throw new Error(`${this.key} is not on the board`);
    return detail;
  }
}
