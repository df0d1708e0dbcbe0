import type { Observation } from '../../../lib/observations/observation';
import { workloadFact } from '../../../lib/testing/facts';
import { FakeCluster } from '../../../lib/testing/fake-cluster';

/** A fake cluster whose observations also go to `listener`, from its first. */
export function fakeFor(listener: (observation: Observation) => void): FakeCluster {
  const fake = new FakeCluster();
  listener({ type: 'connected', at: fake.now, cluster: 'test' });
  listener({ type: 'workload', at: fake.now, workload: workloadFact() });
  const apply = fake.model.apply.bind(fake.model);
  fake.model.apply = (observation): void => {
    apply(observation);
    listener(observation);
  };
  return fake;
}
