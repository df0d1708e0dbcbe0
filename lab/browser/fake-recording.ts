import type { WorkloadFact } from '../../lib/observations/facts';
import type { Observation } from '../../lib/observations/observation';
import { epoch } from '../../lib/testing/facts';
import { FakeCluster } from '../../lib/testing/fake-cluster';
import type { Recording } from '../../server/recording/format';

export type Begin = (workload: Partial<WorkloadFact>) => FakeCluster;

/** Records every fake cluster that `tell` begins. The recording opens `seconds` after they began. */
export function recordFakes(seconds: number, tell: (begin: Begin) => void): Recording {
  const observations: Observation[] = [];
  class RecordedCluster extends FakeCluster {
    override observe(observation: Parameters<FakeCluster['observe']>[0]): void {
      observations.push({ ...observation, at: this.now });
    }
  }
  tell((workload) => new RecordedCluster(workload));

  const opensAt = epoch + seconds * 1000;
  return {
    header: { cluster: 'test', startsAt: epoch, opensAt, endsAt: opensAt + 300_000 },
    observations: observations.toSorted((a, b) => a.at - b.at),
  };
}
