import { expect, test } from 'vitest';
import { electionStarted, forbidden, sourceStarted, watchFailed, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const ids = (fake: FakeCluster) => fake.entry().warnings.map(({ id }) => id);

test('it warns from 70% of the timeout, stays after a close success, and fades after an hour', () => {
  const fake = new FakeCluster({ settings: { syncTimeoutMs: 100_000 } });
  const pod = fake.pod().start().log(sourceStarted('ConfigMap'));
  expect(ids(fake.wait(69))).toEqual([]);
  expect(fake.wait(1).entry().warnings[0]?.summary).toBe(
    'Cache sync has used most of its 1m 40s timeout: its cluster controller still waits on ConfigMap',
  );
  fake.wait(15);
  pod.log(workersStarted()).ready();
  expect(fake.entry()).toMatchObject({
    verdict: 'at-risk',
    headline: expect.stringContaining('took 1m 25s of its 1m 40s'),
  });
  expect(fake.wait(3700).entry().verdict).toBe('healthy');
  expect(fake.detail().attempts[0]?.warnings).toMatchObject([{ id: 'near-deadline' }]);
});

test('a warm standby has no countdown to run out', () => {
  const fake = new FakeCluster({ settings: { syncTimeoutMs: 100_000 } });
  fake.pod('b').start().ready().log(sourceStarted('ConfigMap'), electionStarted);
  fake.wait(90).lease('a_1');
  expect(ids(fake)).toEqual([]);
});

test.each([0, 5])('nor when only its metrics say that it took over, with %i reconciles', (reconciles) => {
  const fake = new FakeCluster({ settings: { syncTimeoutMs: 100_000 } });
  const pod = fake.pod('b').start().ready().log(sourceStarted('ConfigMap'), electionStarted);
  fake.wait(90).lease('a_1');
  pod.metrics({}, {}, false);
  fake.wait(1);
  pod.metrics({}, { reconciles }, true);
  expect(fake.detail().pods).toMatchObject([{ role: 'leader' }]);
  expect(ids(fake)).toEqual([]);
});

test('a sync that only waited for a permission is healthy once that is granted', () => {
  const fake = new FakeCluster({ settings: { syncTimeoutMs: 100_000 } });
  const pod = fake
    .pod()
    .start()
    .ready()
    .log(sourceStarted('Pod'), watchFailed('Pod', forbidden('pods')));
  fake.wait(90);
  pod.log(workersStarted());
  expect(fake.entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
});
