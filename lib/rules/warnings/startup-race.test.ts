import { expect, test } from 'vitest';
import { goPanic, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

test('early panics that restarts hid are counted, and the stack outlives the pod', () => {
  const fake = new FakeCluster({ desired: 2 });
  const [first] = ['a', 'b'].map((name) =>
    fake.pod(name).start().log(goPanic('boom')).exit(2).start().ready().log(workersStarted()),
  );
  fake.wait(30);
  first?.remove();
  fake.pod('c').start().ready().log(workersStarted());
  const { verdict, warnings } = fake.entry();
  expect(verdict).toBe('at-risk');
  expect(warnings[0]?.summary).toBe(
    '2 of 5 starts of this revision died within 1 s of starting, at the same place: pool.(*Pool).apply (pool.go:57)',
  );
  expect(fake.detail('a#1').focus?.stack?.frames.map(({ application }) => application)).toEqual([
    false,
    true,
  ]);
});

test('a plain crash loop, and one that a new revision fixed, are no race', () => {
  const fake = new FakeCluster();
  const pod = fake.pod('a').start().log(goPanic('boom')).exit(2).start().log(goPanic('boom')).exit(2);
  expect(fake.entry().warnings).toEqual([]);
  fake.wait(5);
  pod.remove();
  fake.pod('b', {}, { revision: 'r2' }).start().ready().log(workersStarted());
  expect(fake.wait(30).entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
});

test('a pod that always dies beside one that never does is no race', () => {
  const fake = new FakeCluster({ desired: 2 });
  fake.pod('a').start().log(goPanic('boom')).exit(2).start().log(goPanic('boom')).exit(2);
  fake.pod('b').start().ready().log(workersStarted());
  expect(fake.wait(30).entry()).toMatchObject({ cause: { id: 'panic' }, warnings: [] });
});
