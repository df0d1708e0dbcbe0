import { expect, test } from 'vitest';
import { workloadFact } from '../testing/facts';
import { FakeCluster } from '../testing/fake-cluster';
import type { FakePod } from '../testing/fake-pod';
import * as lines from '../testing/lines';

function crashed(): [FakeCluster, FakePod] {
  const fake = new FakeCluster();
  const pod = fake.pod().start();
  fake.wait(2).lease('db-operator-a_1');
  pod.log(lines.goPanic('nil map')).exit(2);
  return [fake.wait(5), pod];
}

test('a deleted workload leaves the list, and keeps its page as it stood', () => {
  const [fake, pod] = crashed();
  const { headline } = fake.entry();
  const deletedAt = fake.now;
  fake.observe({ type: 'workload-gone', controller: fake.key });
  fake.wait(7200).observe({ type: 'disconnected', cluster: 'test', reason: 'No route.' });

  expect(fake.model.entries(fake.now)).toEqual([]);
  expect(fake.model.has(fake.key)).toBe(true);
  expect(fake.detail()).toMatchObject({
    deletedAt,
    verdict: 'unknown',
    headline: `Deleted while it was failing: ${headline}`,
    crashes: [{ cause: 'panic' }],
  });
  expect(fake.model.log(fake.key, pod.run.id)[0]?.text).toContain('nil map');
  const rights = { everywhere: 'pods', namespaces: new Map() } as const;
  const restricted = fake.model.detail(fake.key, null, fake.now, rights);
  expect(restricted?.deletedAt).toBe(deletedAt);
  expect(JSON.stringify(restricted)).not.toContain('nil map');
});

test('it was failing even if its pods went first', () => {
  const [fake, pod] = crashed();
  pod.remove();
  fake.observe({ type: 'workload-gone', controller: fake.key });
  expect(fake.detail().headline).toMatch(/^Deleted while it was failing: .*nil map/);
});

test('only the 50 that went last are kept', () => {
  const fake = new FakeCluster();
  const keys = Array.from({ length: 51 }, (_, index) => {
    fake.observe({ type: 'workload', workload: workloadFact({ name: `w${index}` }) });
    fake.observe({ type: 'workload-gone', controller: `db/Deployment/w${index}` });
    return `db/Deployment/w${index}`;
  });
  expect(keys.filter((key) => !fake.model.has(key))).toEqual(['db/Deployment/w0']);
});

test.each([true, false])('a new workload lists the earlier runs, and no more (seen to go: %s)', (seen) => {
  const [fake] = crashed();
  if (seen) fake.observe({ type: 'workload-gone', controller: fake.key });
  fake.observe({ type: 'workload', workload: workloadFact({ uid: 'second', desired: 0 }) });
  const detail = fake.detail();
  expect(detail).toMatchObject({
    verdict: 'healthy',
    leases: [],
    pods: [{ gone: true }],
    attempts: [{ cause: { id: 'panic' } }],
  });
  expect(detail).not.toHaveProperty('deletedAt');
});

test('a workload that is watched again has its pods back, with their runs', () => {
  const [fake, pod] = crashed();
  fake.observe({ type: 'workload-gone', controller: fake.key, unwatched: true });
  expect(fake.detail().unwatchedSince).toBe(fake.now);
  expect(fake.detail().headline).toMatch(/^No longer watched\. Last seen failing/);
  fake.wait(60).observe({ type: 'workload', workload: workloadFact() });
  pod.change({});
  expect(fake.detail()).toMatchObject({ cause: { id: 'panic' }, pods: [{ gone: false }] });
});

test('a model adopts a controller from another, present or gone', () => {
  const [[scratch], fake] = [crashed(), new FakeCluster()];
  expect(fake.entry().verdict).toBe('starting');
  fake.model.adopt(fake.key, scratch.model);
  expect(fake.wait(7).entry().verdict).toBe('failing');

  const [deleted] = crashed();
  deleted.observe({ type: 'workload-gone', controller: fake.key });
  fake.model.adopt(fake.key, deleted.model);
  expect(fake.model.entries(fake.now)).toEqual([]);
  expect(fake.detail().deletedAt).toBe(deleted.now);
});
