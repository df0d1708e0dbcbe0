import { ClusterModel } from '../present/cluster-model';
import type { ContainerFact, LeaseFact, PodFact, WorkloadFact } from '../observations/facts';
import { controllerKey } from '../observations/key';
import type { Undated } from '../observations/observation';
import type { ControllerDetail } from '../view/detail';
import type { ControllerEntry } from '../view/entry';
import { epoch, workloadFact } from './facts';
import { FakePod } from './fake-pod';

/** Tells a model what happens to one controller, step by step, on a clock of its own. */
export class FakeCluster {
  readonly model = new ClusterModel();
  readonly key: string;
  now = epoch;

  constructor(workload: Partial<WorkloadFact> = {}) {
    const fact = workloadFact(workload);
    this.key = controllerKey(fact);
    this.observe({ type: 'connected', cluster: 'test' });
    this.observe({ type: 'workload', workload: fact });
  }

  observe(observation: Undated): void {
    this.model.apply({ ...observation, at: this.now });
  }

  pod(
    name: string = 'db-operator-a',
    container: Partial<ContainerFact> = {},
    pod: Partial<PodFact> = {},
  ): FakePod {
    return new FakePod(this, name, container, pod);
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
    const entry = this.model.entries(this.now).find(({ key }) => key === this.key);
    if (!entry) throw new Error(`${this.key} is not in the model`);
    return entry;
  }

  detail(attempt: string | null = null): ControllerDetail {
    const detail = this.model.detail(this.key, attempt, this.now);
    if (!detail) throw new Error(`${this.key} is not in the model`);
    return detail;
  }
}
