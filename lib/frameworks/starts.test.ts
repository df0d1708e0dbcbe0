// How each framework's way of starting and electing reads, from end to end.
import { describe, expect, test } from 'vitest';
import { forbidden, watchFailed } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';

const library = (file: string, message: string) => `I0314 03:00:00.000000       1 ${file}.go:349] ${message}`;
const waiting = (loop = '') =>
  library('shared_informer', `"Waiting for caches to sync"${loop && ` controller="${loop}"`}`);
const synced = (loop = '') =>
  library('shared_informer', `"Caches are synced"${loop && ` controller="${loop}"`}`);
const election = (words: string) => library('leaderelection', `"${words}" lock="db/db-lock"`);
const [stands, wins] = [
  election('Attempting to acquire leader lease...'),
  election('Successfully acquired lease'),
];

function ready(...lines: string[]) {
  const fake = new FakeCluster();
  return {
    fake,
    pod: fake
      .pod()
      .start()
      .ready()
      .log(...lines),
  };
}

describe('sync', () => {
  test('a loop that waits for one informer after another has not synced after the first', () => {
    const { fake, pod } = ready(waiting('prometheus'), synced('prometheus'), waiting('prometheus'));
    for (const seconds of [1, 2, 4]) {
      fake.wait(seconds);
      pod.log(watchFailed('ConfigMap', forbidden('configmaps')));
    }
    expect(fake.entry()).toMatchObject({ verdict: 'failing', cause: { id: 'rbac-denied' } });
  });

  test('each nameless wait is counted', () => {
    const { fake } = ready(...Array.from({ length: 30 }, () => waiting()), synced());
    expect(fake.entry().sync.value).toMatchObject({ started: 30, synced: 1 });
  });

  test('the time that it takes to set up dozens of loops is no slow sync', () => {
    const { fake, pod } = ready();
    const loops = Array.from({ length: 12 }, (_, index) => `loop-${index}`);
    for (const loop of loops) {
      fake.wait(0.5);
      pod.log(waiting(loop));
    }
    pod.log(...loops.map((loop) => synced(loop)));
    expect(fake.entry().verdict).toBe('healthy');
  });

  test('a loop that never syncs beside one that works is a part that is out', () => {
    const { fake } = ready(waiting('jobs'), waiting('quotas'), synced('jobs'));
    expect(fake.wait(200).entry()).toMatchObject({
      verdict: 'at-risk',
      warnings: [{ id: 'degraded', subject: 'quotas' }],
    });
  });

  test('a readiness gauge stands in for the log', () => {
    const { fake, pod } = ready();
    pod.metrics({ name: 'prometheus' }, { synced: 0 });
    expect(fake.entry().sync.value).toMatchObject({ started: 1, synced: 0 });
    fake.wait(1);
    pod.metrics({ name: 'prometheus' }, { synced: 1 });
    expect(fake.entry().sync.value).toMatchObject({ started: 1, synced: 1 });
  });

  test('a certificate helper’s informer is not the controller’s', () => {
    const helper = 'client-ca::kube-system::extension-apiserver-authentication::client-ca-file';
    expect(ready(waiting(helper), synced(helper)).fake.wait(20).entry().judgedByReadiness).toBe(true);
  });
});

describe('election', () => {
  const roleOf = (fake: FakeCluster) => [fake.entry().verdict, fake.detail().pods[0]?.role];

  test('a lease that is recovered is held again', () => {
    const lost = election('Failed to renew lease');
    const { fake } = ready(
      stands,
      wins,
      waiting('jobs'),
      synced('jobs'),
      lost,
      election('Successfully recovered lease'),
    );
    expect(roleOf(fake.wait(60))).toEqual(['healthy', 'leader']);
  });

  test('where followers serve, one that has lost the lease goes on working', () => {
    const { fake, pod } = ready(library('nginx', '"Starting NGINX process"'), stands, wins);
    fake.wait(60);
    pod.log(election('Failed to renew lease'), stands);
    fake.lease('another-pod');
    expect(roleOf(fake.wait(5))).toEqual(['healthy', 'follower']);
  });
});
