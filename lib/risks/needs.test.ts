import { expect, test } from 'vitest';
import { FakeCluster } from '../testing/fake-cluster';
import { sourceStarted, workersStarted } from '../testing/lines';
import { needsOf } from './needs';

function slowStart(countedAfterSeconds: number) {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(sourceStarted('Cluster'));
  for (let second = 1; second <= 30; second++) {
    fake.wait(1);
    if (second === 10) pod.log(workersStarted()).ready();
    if (second !== countedAfterSeconds) continue;
    fake.observe({ type: 'object-count', controller: fake.key, source: 'Cluster', count: 900 });
  }
  const count = () => needsOf(fake.model.standing(fake.key, fake.now)!.assessment).kinds[0]?.countAtStart;
  return { fake, count };
}

test('a count from during the sync stands for the start', () => {
  expect(slowStart(5).count()).toBe(900);
});

test('a count from just after it does so only once it cannot be the present one', () => {
  const { fake, count } = slowStart(30);
  expect(count()).toBeNull();
  fake.wait(600);
  expect(count()).toBe(900);
});
