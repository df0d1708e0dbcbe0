import { expect, test } from 'vitest';
import { info, sourceStarted, workersStarted } from '../../testing/lines';
import { FakeCluster } from '../../testing/fake-cluster';

const synced = [
  info('Waiting for caches to sync', { controller: 'net' }),
  info('Caches are synced', { controller: 'net' }),
];

function onSlowNode(hostPath: string, idleSeconds: number) {
  const fake = new FakeCluster({ kind: 'DaemonSet' });
  const report = (status: 'True' | 'False', message: string) => {
    const ready = { type: 'Ready', status, reason: null, message, changedAt: fake.now };
    fake.observe({
      type: 'node',
      node: { name: 'node-a', ready, zone: null, architecture: null, kernel: null, kubeletVersion: null },
    });
  };
  report('False', 'container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady');
  const pod = fake
    .pod('a', { hostPaths: [hostPath] })
    .start()
    .ready()
    .log(...synced);
  fake.wait(idleSeconds);
  pod.log(info('Handling node'));
  fake.wait(1);
  report('True', 'kubelet is posting ready status');
  return fake;
}

test('the network agent is blamed for its idle tick, and its node’s pods are asked for', () => {
  const fake = onSlowNode('/etc/cni/net.d', 9.7);
  expect(fake.entry().warnings).toMatchObject([
    { id: 'idle-after-sync', subject: 'node-a', summary: expect.stringContaining('idle for 9.7 s') },
  ]);
  expect(fake.model.questions(fake.key, fake.now)).toMatchObject([{ type: 'waiting-pods', node: 'node-a' }]);
});

test('a prompt network agent, and another agent on the slow node, are not', () => {
  expect(
    [onSlowNode('/etc/cni/net.d', 0.5), onSlowNode('/lib/modules', 9.7)].map((fake) => fake.entry().warnings),
  ).toEqual([[], []]);
});

test('a quiet controller is idle only when a queue or a first-work line shows that work waited', () => {
  const warningsOf = (depth: number, firstWork?: string) => {
    const fake = new FakeCluster({ settings: { firstWork } });
    const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
    for (let poll = 0; poll < 4; poll++) {
      fake.wait(3);
      pod.metrics({ depth, workCount: 0 });
    }
    pod.log(info('Handled one'));
    return fake.entry().warnings.map(({ subject }) => subject);
  };
  expect([warningsOf(0), warningsOf(4), warningsOf(0, 'Handled')]).toEqual([[], ['cluster'], ['first work']]);
});
