import type { Observation } from '../../../lib/observations/observation';
import { workloadFact } from '../../../lib/testing/facts';
import { FakeCluster } from '../../../lib/testing/fake-cluster';
import { Readable } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import type { Export } from '../../feed/past';
import type { Recording } from '../../recording/format';
import { partsOf } from '../catalog';
import type { Journal } from '../journal';
import { observationsOf } from '../selection';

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

/** Everything in it, in order. */
export function storedIn(journal: Journal): Observation[] {
  const { cluster, files } = journal.catalog;
  const parts = [...(cluster ? [cluster] : []), ...[...files.values()].flatMap(partsOf)];
  return [
    ...observationsOf(
      journal,
      parts.flatMap((part) => journal.ledger.entriesOf(part)),
    ),
  ];
}

export function recordingOf({ header, text }: Export): Promise<Recording> {
  return readText(Readable.from(text)).then((lines) => ({
    header,
    observations: lines.split('\n').flatMap((line) => (line ? (JSON.parse(line) as Observation) : [])),
  }));
}
