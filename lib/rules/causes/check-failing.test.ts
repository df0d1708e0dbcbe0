import { expect, test } from 'vitest';
import { sourceStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

test('a check is a start at first, then a cause with its reason, and clears when it passes', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().readyz({ ping: null, routes: 'no table yet' });
  expect(fake.entry()).toMatchObject({
    verdict: 'starting',
    headline: 'Waiting on check routes: no table yet',
  });
  fake.wait(25);
  pod.readyz({ ping: null, routes: 'no table yet' });
  expect(fake.entry().cause).toMatchObject({
    id: 'check-failing',
    subject: 'routes',
    summary: 'Check routes fails: no table yet',
  });
  pod.readyz({ ping: null, routes: null }).ready();
  expect(fake.entry().verdict).toBe('healthy');
});

test('joining late, one reading is enough', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start();
  fake.wait(3600);
  pod.readyz({ routes: 'no table yet' });
  expect(fake.entry().cause?.id).toBe('check-failing');
});

test('a check that waits for a sync within its timeout is no cause', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Pod'));
  fake.wait(40);
  pod.readyz({ warm: 'caches are cold' });
  expect(fake.entry()).toMatchObject({ verdict: 'starting', cause: null });
});
