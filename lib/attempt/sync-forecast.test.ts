import { expect, test } from 'vitest';
import { FakeCluster } from '../testing/fake-cluster';
import { managerStopping, sourceStarted, syncTimedOut, watchFailed, workersStarted } from '../testing/lines';
import { parseMetrics } from '../frameworks/read/metrics';

const sources = ['Backup', 'Secret', 'ConfigMap'].map((kind) => sourceStarted(kind));

/** A good start of 60 s with 3,000 ConfigMaps, and 5 s of the next. */
function restartedWith(configMaps: number | null, before = 3000) {
  const fake = new FakeCluster();
  const count = (source: string, count: number) =>
    configMaps !== null &&
    fake.observe({ type: 'object-count', controller: fake.key, source, count, unavailable: null });
  const first = fake
    .pod('a')
    .start()
    .log(...sources);
  count('Backup', 0);
  count('ConfigMap', before);
  fake.wait(60);
  first.log(workersStarted()).ready();
  fake.wait(600);
  first.remove();
  count('ConfigMap', configMaps ?? 0);
  const pod = fake
    .pod('b')
    .start()
    .log(...sources);
  const startedAt = fake.now;
  fake.wait(5);
  return { fake, pod, startedAt };
}

const nearDeadline = (fake: FakeCluster) => fake.entry().warnings.find(({ id }) => id === 'near-deadline');

test('growth since the last good start is forecast against the timeout', () => {
  const { fake, startedAt } = restartedWith(7500);
  expect(fake.entry().sync.value).toMatchObject({
    pending: [{ source: 'ConfigMap' }, { source: 'Secret' }, { source: 'Backup' }],
    forecast: {
      basis: 'inferred',
      value: { kind: 'ConfigMap', endsAt: startedAt + 150_000 },
      from: 'the last good start took 1m for 3,000 ConfigMap objects; there are now 7,500',
    },
  });
  expect(nearDeadline(fake)).toMatchObject({
    summary: 'Syncing ConfigMap is likely to take about 2m 30s, more than its assumed 2m timeout',
    confidence: 'likely',
  });
});

test.each([3000, null])('a start that should fit raises no warning, with a count of %s', (count) => {
  const { fake, startedAt } = restartedWith(count);
  expect(fake.entry().sync.value?.forecast?.value.endsAt).toBe(startedAt + 60_000);
  expect(nearDeadline(fake)).toBeUndefined();
  fake.wait(60);
  expect(fake.entry().sync.value).not.toHaveProperty('forecast');
});

test('a list that fails comes first, and ends the forecast', () => {
  const { fake, pod } = restartedWith(7500);
  pod.log(watchFailed('Backup', 'the server could not find the requested resource'));
  expect(fake.entry().sync.value?.pending[0]?.source).toBe('Backup');
  expect(fake.entry().sync.value).not.toHaveProperty('forecast');
});

test('the informer that timed out is marked, and the others have no times', () => {
  const { fake, pod } = restartedWith(7500);
  fake.wait(115);
  pod.log(syncTimedOut('ConfigMap'), managerStopping).exit(1);
  const sync = fake.detail().focus?.sync.value;
  expect(sync?.lanes.filter(({ timedOut }) => timedOut).map(({ source }) => source)).toEqual(['ConfigMap']);
  expect(sync).toMatchObject({ timesUnknown: true });
  expect(sync).not.toHaveProperty('forecast');
});

test('a gauge names the informer behind a wait that names none', () => {
  const fake = new FakeCluster();
  const pod = fake
    .pod('a')
    .start()
    .log('I0304 09:30:00.000001 1 shared_informer.go:313] Waiting for caches to sync for job');
  const reading = parseMetrics(
    'informer_queued_items{name="kcm",resource="pods"} 900\ninformer_queued_items{resource="jobs"} 0\n',
  )!;
  fake.observe({ type: 'metrics', controller: fake.key, run: pod.run, reading, route: 'proxy' });
  expect(fake.detail().focus?.sync.value?.lanes).toMatchObject([
    { source: 'pods', state: 'listed' },
    { source: 'all caches' },
  ]);
});

test('a small kind that grew does not scale the whole start', () => {
  const { fake, startedAt } = restartedWith(40, 2);
  expect(fake.entry().sync.value?.forecast).toMatchObject({
    value: { endsAt: startedAt + 60_000 },
    from: 'the last good start took 1m',
  });
});
