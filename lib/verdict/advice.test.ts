import { expect, test } from 'vitest';
import { probeFact } from '../testing/facts';
import { sourceStarted } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';

test('the advice gives the liveness budget that the countdown does', () => {
  const fake = new FakeCluster();
  const probes = { startup: null, liveness: probeFact(), readiness: null };
  const pod = fake.pod('a', { probes }).start().log(sourceStarted('Pod'));
  fake.wait(4);
  pod.event('Unhealthy', 'Liveness probe failed: connection refused');
  const { deadline, advice } = fake.detail();
  expect(deadline).toMatchObject({ id: 'liveness-probe', dueAt: deadline!.startedAt + 10_000 });
  expect(advice.at(-1)?.text).toContain('within 10 s');
});
