import { expect, test } from 'vitest';
import { sourceStarted, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

function working(limit: number | null) {
  const fake = new FakeCluster({ settings: limit ? { queueLimits: [{ queue: null, limit }] } : {} });
  return { fake, pod: fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted()) };
}

test('80% of a hard limit warns, 79% does not, and the warning ends once it has drained', () => {
  const { fake, pod } = working(100);
  pod.metrics({ depth: 79 });
  expect(fake.entry().verdict).toBe('healthy');
  fake.wait(1);
  pod.metrics({ depth: 80 });
  expect(fake.entry()).toMatchObject({
    verdict: 'at-risk',
    warnings: [{ id: 'queue-near-limit', subject: 'cluster' }],
  });
  fake.wait(20);
  pod.metrics({ depth: 10 });
  expect(fake.entry().warnings).toEqual([]);
});

test('a derived limit is drawn but never warns', () => {
  const { fake, pod } = working(null);
  pod.metrics({ depth: 900, workCount: 10, workSeconds: 20 });
  fake.wait(10);
  pod.metrics({ depth: 890, workCount: 20, workSeconds: 40 });
  const { verdict, queues } = fake.entry();
  expect(verdict).toBe('healthy');
  expect(queues[0]).toMatchObject({
    limit: { basis: 'inferred', value: { items: 60, kind: 'derived' } },
    drainSeconds: { value: 890 },
  });
});
