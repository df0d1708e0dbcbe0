import { expect, test } from 'vitest';
import { probeFact } from '../../testing/facts';
import { error, info } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const probes = { startup: null, liveness: probeFact(), readiness: null };

function killedOnce() {
  const fake = new FakeCluster();
  const pod = fake.pod('a', { probes }).start().log(info('loading shard 1'));
  fake.wait(14);
  pod.log(info('loading shard 2')).event('Unhealthy', 'Liveness probe failed: connection refused');
  pod
    .event('Killing', 'Container manager failed liveness probe, will be restarted', 'Normal')
    .exit(0, 'Completed');
  return { fake, pod };
}

test('a kill that ends in exit 0 is still the probe, with its budget and a patch', () => {
  const { cause } = killedOnce().fake.entry();
  expect(cause).toMatchObject({
    id: 'probe-killed',
    subject: 'liveness probe /healthz',
    confidence: 'certain',
  });
  expect(cause?.summary).toContain('allows 10 s to 15 s');
  expect(cause?.nextSteps[0]?.command).toContain(
    '{"op":"copy","from":"/spec/template/spec/containers/0/livenessProbe"',
  );
});

test.each([137, 2])('a repeat whose events were rate-limited is only likely: exit %d', (code) => {
  const { fake, pod } = killedOnce();
  fake.wait(10);
  pod.event('Unhealthy', 'Liveness probe failed: connection refused').start();
  fake.wait(14);
  pod.log(info('loading shard 2')).exit(code);
  expect(fake.entry().cause).toMatchObject({ id: 'probe-killed', confidence: 'likely' });
});

test('a later run that dies by itself is not blamed on the earlier kill', () => {
  const { fake, pod } = killedOnce();
  fake.wait(10);
  pod.start();
  fake.wait(2);
  pod.log(error('giving up', 'the moon is in the wrong phase')).exit(1);
  expect(fake.entry().cause?.id).toBe('unknown');
});

test.each([
  [14, 'probe-killed'],
  [200, 'unknown'],
])('long after the last event of a loop of kills, a run of %d s is %s', (seconds, id) => {
  const { fake, pod } = killedOnce();
  pod.start();
  fake.wait(14);
  pod.event('Killing', 'Container manager failed liveness probe, will be restarted', 'Normal').exit(137);
  fake.wait(900);
  pod.start();
  fake.wait(seconds - 1);
  pod.log(info('loading shard 2'));
  fake.wait(1);
  pod.exit(137);
  expect(fake.entry().cause?.id).toBe(id);
});
