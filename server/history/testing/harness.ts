import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Observation } from '../../../lib/observations/observation';
import { workloadFact } from '../../../lib/testing/facts';
import { FakeCluster } from '../../../lib/testing/fake-cluster';

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-history-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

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
