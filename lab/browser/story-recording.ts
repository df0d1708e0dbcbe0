import type { WorkloadFact } from '../../lib/observations/facts';
import type { Observation } from '../../lib/observations/observation';
import { epoch } from '../../lib/testing/facts';
import { Story } from '../../lib/testing/story';
import type { Recording } from '../../server/recording/format';

export type Begin = (workload: Partial<WorkloadFact>) => Story;

/** Records every story that `tell` begins. The recording opens `seconds` after they began. */
export function recordStories(seconds: number, tell: (begin: Begin) => void): Recording {
  const observations: Observation[] = [];
  class RecordedStory extends Story {
    override observe(observation: Parameters<Story['observe']>[0]): void {
      observations.push({ ...observation, at: this.now });
    }
  }
  tell((workload) => new RecordedStory(workload));

  const opensAt = epoch + seconds * 1000;
  return {
    header: { cluster: 'test', startsAt: epoch, opensAt, endsAt: opensAt + 300_000 },
    observations: observations.toSorted((a, b) => a.at - b.at),
  };
}
