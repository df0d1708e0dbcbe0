import type { WorkloadFact } from '../../observations/facts';
import type { RolloutFact } from '../../observations/rollout';
import { rolloutFact, workloadFact } from '../../testing/facts';
import { FakeCluster } from '../../testing/fake-cluster';
import type { FakePod } from '../../testing/fake-pod';
import { decide, isFinal, openGate, type Decision, type GateLimits } from '../gate';
import type { GateInput } from '../input';

/** A rollout from revision r1 to r2, with a gate that looks at it once a second. */
export class TestRollout extends FakeCluster {
  seen: Partial<GateInput> = {};
  limits: GateLimits = { holdMs: 10_000, timeoutMs: 600_000 };
  private workload = workloadFact();
  private memory = openGate(this.now);

  constructor() {
    super();
    this.status();
    const revisions = [1, 2].map((number) => ({
      hash: `r${number}`,
      number,
      createdAt: null,
      fields: [{ container: 'manager', what: 'image', value: `db-operator:${number}` }],
    }));
    this.observe({ type: 'revisions', controller: this.key, revisions });
  }

  /** With no changes, Kubernetes calls the rollout complete. */
  status(rollout: Partial<RolloutFact> = {}, workload: Partial<WorkloadFact> = {}): this {
    this.workload = workloadFact({ ready: 1, ...workload, rollout: rolloutFact(rollout) });
    this.observe({ type: 'workload', workload: this.workload });
    return this;
  }

  newPod(name: string = 'new'): FakePod {
    return this.pod(name, {}, { revision: 'r2' });
  }

  /** Looks for so many seconds, or until the decision is final. */
  watch(seconds: number, eachSecond: () => void = () => {}): Decision {
    for (let left = seconds; ; left--) {
      eachSecond();
      const subject = { workload: this.workload, detail: this.detail() };
      const input = { now: this.now, subject, stale: null, podsHidden: false, ...this.seen };
      const [decision, memory] = decide(this.memory, input, this.limits);
      this.memory = memory;
      if (left === 0 || isFinal(decision)) return decision;
      this.wait(1);
    }
  }
}
