import { describe, expect, test } from 'vitest';
import { epoch, probeFact } from '../testing/facts';
import {
  electionStarted,
  error,
  forbidden,
  info,
  leaseAcquired,
  syncTimedOut,
  sourceStarted,
  watchFailed,
  workersStarted,
} from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';

const day = 86_400;

describe('a sound controller is healthy', () => {
  test.each([
    [
      'a hand-written wait with no end line',
      [info('Waiting for informer caches to sync', { controller: 'a' })],
    ],
    ['a watch added to a running loop', [sourceStarted('Pod'), workersStarted(), sourceStarted('Job')]],
    [
      'a sync that it gave up on and lived without',
      [
        workersStarted(),
        info('Waiting for caches to sync for x'),
        error('unable to sync caches for x', 'no'),
      ],
    ],
    [
      'one failed watch, long ago',
      [sourceStarted('Pod'), workersStarted(), watchFailed('Pod', forbidden('pods'))],
    ],
  ])('after %s', (_, lines) => {
    const fake = new FakeCluster();
    fake
      .pod()
      .start()
      .ready()
      .log(...lines);
    expect(fake.wait(7 * day).entry()).toMatchObject({ verdict: 'healthy', cause: null });
  });

  test('when the end of its sync fell into an unread part of the log', () => {
    const fake = new FakeCluster();
    const pod = fake.pod().start().ready().log(sourceStarted('Pod'), watchFailed('Pod', 'EOF'));
    fake.wait(day).observe({
      type: 'log',
      controller: fake.key,
      run: pod.run,
      lines: [],
      afterGap: true,
      caughtUp: true,
    });
    expect(fake.entry()).toMatchObject({ verdict: 'healthy', judgedByReadiness: true });
  });

  test('as a standby that only the leader’s check keeps unready', () => {
    const fake = new FakeCluster();
    const pod = fake.pod('b').start().log(electionStarted);
    fake.wait(300).lease('a_1');
    pod.readyz({ 'is-leader': 'not elected' });
    expect(fake.entry().verdict).toBe('healthy');
  });

  test('after a node reboot, which is no crash', () => {
    const fake = new FakeCluster();
    fake.pod().start().exit(255, 'Unknown').start().ready().log(workersStarted());
    expect(fake.entry()).toMatchObject({ verdict: 'healthy', crashes: [] });
  });
});

describe('an ordinary start is only starting', () => {
  test('once an autoscaler has made room', () => {
    const fake = new FakeCluster();
    const pod = fake.pod('a', {}, { node: null }).event('FailedScheduling', '0/3 nodes are available');
    expect(fake.wait(60).entry().verdict).toBe('failing');
    pod.change({}, { node: 'node-d' }).event('Pulling', 'Pulling image', 'Normal');
    expect(fake.entry().verdict).toBe('starting');
  });

  test('for as long as its startup probe allows', () => {
    const fake = new FakeCluster();
    const probes = { startup: probeFact({ failureThreshold: 120 }), readiness: probeFact(), liveness: null };
    const pod = fake.pod('a', { probes }).start();
    fake.wait(300);
    pod.readyz({ warm: 'loading' });
    expect(fake.entry().verdict).toBe('starting');
  });
});

describe('a broken controller is not healthy', () => {
  test('on a node that stopped reporting', () => {
    const fake = new FakeCluster();
    fake.pod().start().ready().log(workersStarted());
    const ready = {
      type: 'Ready',
      status: 'Unknown',
      reason: null,
      message: null,
      changedAt: epoch,
    } as const;
    fake.observe({
      type: 'node',
      node: { name: 'node-a', ready, zone: null, architecture: null, kernel: null, kubeletVersion: null },
    });
    expect(fake.entry()).toMatchObject({ verdict: 'unknown', headline: expect.stringContaining('node-a') });
  });

  test('behind a lease that nobody renews', () => {
    const fake = new FakeCluster();
    fake.pod('b').start().ready().log(electionStarted);
    fake.lease('a_1');
    expect(fake.entry().verdict).toBe('healthy');
    expect(fake.wait(7200).entry().verdict).not.toBe('healthy');
  });

  test('when a permission is revoked after its sync', () => {
    const fake = new FakeCluster();
    const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
    for (let retry = 0; retry < 3; retry++) {
      fake.wait(30);
      pod.log(watchFailed('Pod', forbidden('pods')));
    }
    expect(fake.entry().cause).toMatchObject({ id: 'rbac-denied', confidence: 'likely' });
  });

  test('when it is unschedulable or unready, and the events have expired', () => {
    const unscheduled = new FakeCluster();
    const condition = {
      type: 'PodScheduled',
      status: 'False',
      reason: 'Unschedulable',
      message: '0/3 nodes',
      changedAt: epoch,
    } as const;
    unscheduled.pod('a', {}, { node: null, conditions: [condition] });
    const unready = new FakeCluster();
    unready.pod().start().ready().change({ ready: false });
    expect([unscheduled, unready].map((fake) => fake.wait(day).entry().verdict)).toEqual([
      'failing',
      'failing',
    ]);
  });
});

test.each([
  [
    [
      error('Reconciler error', forbidden('pods', 'delete')),
      error('giving up', 'the moon is in the wrong phase'),
    ],
    1,
  ],
  [[error('Reconciler error', forbidden('pods', 'delete'))], 137],
])('an error that it survived is not blamed for its end: %#', (lines, exitCode) => {
  const fake = new FakeCluster();
  fake
    .pod()
    .start()
    .log(...lines)
    .exit(exitCode);
  expect(fake.entry().cause?.id).toBe('unknown');
});

test('a replica that crashed as the leader has not recovered by becoming a standby', () => {
  const fake = new FakeCluster();
  const pod = fake.pod('a').start().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
  fake.wait(15);
  pod.log(syncTimedOut('Pod')).exit(1).start().ready().log(electionStarted);
  fake.wait(12).lease('b_1');
  expect(fake.entry().cause?.id).toBe('cache-sync-timeout');
});
