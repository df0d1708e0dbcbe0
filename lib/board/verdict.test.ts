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
import { Story } from '../testing/story';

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
    const story = new Story();
    story
      .pod()
      .start()
      .ready()
      .log(...lines);
    expect(story.wait(7 * day).entry()).toMatchObject({ verdict: 'healthy', cause: null });
  });

  test('when the end of its sync fell into an unread part of the log', () => {
    const story = new Story();
    const pod = story.pod().start().ready().log(sourceStarted('Pod'), watchFailed('Pod', 'EOF'));
    story.wait(day).observe({
      type: 'log',
      controller: story.key,
      run: pod.run,
      lines: [],
      afterGap: true,
      caughtUp: true,
    });
    expect(story.entry()).toMatchObject({ verdict: 'healthy', judgedByReadiness: true });
  });

  test('as a standby that only the leader’s check keeps unready', () => {
    const story = new Story();
    const pod = story.pod('b').start().log(electionStarted);
    story.wait(300).lease('a_1');
    pod.readyz({ 'is-leader': 'not elected' });
    expect(story.entry().verdict).toBe('healthy');
  });

  test('after a node reboot, which is no crash', () => {
    const story = new Story();
    story.pod().start().exit(255, 'Unknown').start().ready().log(workersStarted());
    expect(story.entry()).toMatchObject({ verdict: 'healthy', crashes: [] });
  });
});

describe('an ordinary start is only starting', () => {
  test('once an autoscaler has made room', () => {
    const story = new Story();
    const pod = story.pod('a', {}, { node: null }).event('FailedScheduling', '0/3 nodes are available');
    expect(story.wait(60).entry().verdict).toBe('failing');
    pod.change({}, { node: 'node-d' }).event('Pulling', 'Pulling image', 'Normal');
    expect(story.entry().verdict).toBe('starting');
  });

  test('for as long as its startup probe allows', () => {
    const story = new Story();
    const probes = { startup: probeFact({ failureThreshold: 120 }), readiness: probeFact(), liveness: null };
    const pod = story.pod('a', { probes }).start();
    story.wait(300);
    pod.readyz({ warm: 'loading' });
    expect(story.entry().verdict).toBe('starting');
  });
});

describe('a broken controller is not healthy', () => {
  test('on a node that stopped reporting', () => {
    const story = new Story();
    story.pod().start().ready().log(workersStarted());
    const ready = {
      type: 'Ready',
      status: 'Unknown',
      reason: null,
      message: null,
      changedAt: epoch,
    } as const;
    story.observe({
      type: 'node',
      node: { name: 'node-a', ready, zone: null, architecture: null, kernel: null, kubeletVersion: null },
    });
    expect(story.entry()).toMatchObject({ verdict: 'unknown', headline: expect.stringContaining('node-a') });
  });

  test('behind a lease that nobody renews', () => {
    const story = new Story();
    story.pod('b').start().ready().log(electionStarted);
    story.lease('a_1');
    expect(story.entry().verdict).toBe('healthy');
    expect(story.wait(7200).entry().verdict).not.toBe('healthy');
  });

  test('when a permission is revoked after its sync', () => {
    const story = new Story();
    const pod = story.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
    for (let retry = 0; retry < 3; retry++) {
      story.wait(30);
      pod.log(watchFailed('Pod', forbidden('pods')));
    }
    expect(story.entry().cause).toMatchObject({ id: 'rbac-denied', confidence: 'likely' });
  });

  test('when it is unschedulable or unready, and the events have expired', () => {
    const unscheduled = new Story();
    const condition = {
      type: 'PodScheduled',
      status: 'False',
      reason: 'Unschedulable',
      message: '0/3 nodes',
      changedAt: epoch,
    } as const;
    unscheduled.pod('a', {}, { node: null, conditions: [condition] });
    const unready = new Story();
    unready.pod().start().ready().change({ ready: false });
    expect([unscheduled, unready].map((story) => story.wait(day).entry().verdict)).toEqual([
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
  const story = new Story();
  story
    .pod()
    .start()
    .log(...lines)
    .exit(exitCode);
  expect(story.entry().cause?.id).toBe('unknown');
});

test('a replica that crashed as the leader has not recovered by becoming a standby', () => {
  const story = new Story();
  const pod = story.pod('a').start().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
  story.wait(15);
  pod.log(syncTimedOut('Pod')).exit(1).start().ready().log(electionStarted);
  story.wait(12).lease('b_1');
  expect(story.entry().cause?.id).toBe('cache-sync-timeout');
});
