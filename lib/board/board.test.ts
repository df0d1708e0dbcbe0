import { describe, expect, test } from 'vitest';
import { pastRunsKept } from '../model/retention';
import {
  electionStarted,
  goPanic,
  info,
  leaseAcquired,
  sourceStarted,
  syncTimedOut,
  workersStarted,
} from '../testing/lines';
import { Story } from '../testing/story';

describe('a start', () => {
  test('Ready is not synced: each loop’s sources finish with its workers', () => {
    const story = new Story();
    const pod = story
      .pod()
      .start()
      .ready()
      .log(sourceStarted('Pod'), sourceStarted('Job'), sourceStarted('Secret', 'backup'));
    story.wait(3);
    pod.log(workersStarted());
    expect(story.entry()).toMatchObject({
      verdict: 'starting',
      headline: 'Syncing caches: waiting on Secret',
      sync: {
        basis: 'measured',
        value: { started: 3, synced: 2, pending: [{ loop: 'backup', source: 'Secret' }] },
      },
      deadline: { id: 'cache-sync', basis: 'inferred', dueAt: story.now + 117_000 },
    });
    story.wait(1);
    pod.log(workersStarted('backup'));
    expect(story.entry()).toMatchObject({ verdict: 'healthy', judgedByReadiness: false, deadline: null });
    expect(story.detail().focus?.sync.value?.steps.map(({ synced }) => synced)).toEqual([0, 2, 3]);
  });

  test('phases follow each other without gaps', () => {
    const story = new Story();
    const pod = story.pod();
    for (const act of [
      () => pod.start(),
      () => pod.log(electionStarted),
      () => pod.log(leaseAcquired, sourceStarted('Pod')),
      () => pod.log(workersStarted()),
    ]) {
      story.wait(2);
      act();
    }
    const lengths = story
      .entry()
      .phases.map(({ id, startedAt, endedAt }) => [id, endedAt && endedAt - startedAt]);
    expect(lengths).toEqual([
      ['scheduling', 2000],
      ['process', 2000],
      ['election', 2000],
      ['sync', 2000],
      ['workers', null],
    ]);
  });

  test('the timeout comes from a flag, or else from an earlier run', () => {
    const flagged = new Story();
    flagged
      .pod('a', { args: ['/manager', '--cache-sync-timeout=5m'] })
      .start()
      .log(sourceStarted('Pod'));
    expect(flagged.entry().deadline).toMatchObject({ basis: 'measured', dueAt: flagged.now + 300_000 });

    const story = new Story();
    const pod = story.pod().start().log(sourceStarted('Pod'));
    story.wait(30);
    pod.log(syncTimedOut('Pod')).exit(1).start().log(sourceStarted('Pod'));
    expect(story.entry().deadline).toMatchObject({ basis: 'inferred', dueAt: story.now + 30_000 });
  });

  test('informer-sync names the kinds one by one', () => {
    const story = new Story();
    const pod = story
      .pod()
      .start()
      .readyz({ 'informer-sync': '2 informers not started yet: [*v1.Pod *v1.Secret]' });
    story.wait(1);
    pod.readyz({ 'informer-sync': '1 informers not started yet: [*v1.Secret]' });
    expect(story.entry().sync.value).toMatchObject({
      started: 2,
      synced: 1,
      pending: [{ source: 'Secret' }],
    });
  });

  test('a Ready pod that shows nothing is judged by readiness, and its sync is unknown, not zero', () => {
    const story = new Story();
    story.pod().start().ready().log(info('hello'));
    expect(story.wait(60).entry()).toMatchObject({
      verdict: 'healthy',
      judgedByReadiness: true,
      sync: { basis: 'unknown', value: null },
    });
  });
});

describe('leader election', () => {
  test('a standby is healthy and has no countdown, even with warm caches', () => {
    const story = new Story({ desired: 2 });
    story
      .pod('a')
      .start()
      .ready()
      .log(electionStarted, leaseAcquired, sourceStarted('Pod'), workersStarted());
    const standby = story.pod('b').start().ready().log(sourceStarted('Pod'), electionStarted);
    story.lease('a_1');
    expect(story.entry()).toMatchObject({
      verdict: 'healthy',
      headline: 'Working: caches synced, with 1 standby',
    });
    expect(story.detail(standby.run.id).focus).toMatchObject({ state: 'standby', deadlines: [] });
  });

  test('a restarted pod that waits for its former self is no standby', () => {
    const story = new Story();
    const pod = story.pod('a').start().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
    story.lease('a_1');
    story.wait(2);
    pod.log(goPanic('boom')).exit(2).start().ready().log(electionStarted);
    expect(story.wait(12).entry()).toMatchObject({ verdict: 'failing', cause: { id: 'panic' } });
  });
});

describe('a crash loop', () => {
  test('joining late counts only the run that could be read', () => {
    const story = new Story();
    story.pod('a', { restartCount: 47 }).start().log(goPanic('boom')).exit(2);
    expect(story.entry()).toMatchObject({
      restarts: 47,
      examined: 1,
      crashes: [{ cause: 'panic' }],
      deadline: { id: 'back-off', dueAt: story.now + 40_000 },
    });
  });

  test('it stays failing until a run outlives the ones before', () => {
    const story = new Story();
    const pod = story.pod();
    for (let run = 0; run < 2; run++) {
      pod.start().ready().log(workersStarted());
      story.wait(20);
      pod.log(goPanic('boom')).exit(2);
    }
    pod.start().ready().log(workersStarted());
    expect(story.wait(15).entry().verdict).toBe('failing');
    expect(story.wait(15).entry()).toMatchObject({ verdict: 'healthy', examined: 2 });
  });

  test('what is kept is bounded, and includes the first crash', () => {
    const story = new Story();
    const pod = story.pod().start().log(goPanic('the first')).exit(2);
    for (let run = 0; run < 100; run++) {
      story.wait(10);
      pod.start().log(goPanic('a repeat')).exit(2);
    }
    const { attempts } = story.detail();
    expect(attempts).toHaveLength(pastRunsKept + 1);
    expect(attempts[0]?.cause?.summary).toContain('the first');
  });

  test('a deleted pod’s end is no crash, and its earlier crash stays readable', () => {
    const story = new Story();
    const pod = story.pod('a').start().log(goPanic('boom')).exit(2);
    story.wait(5);
    pod.start().remove();
    story.pod('b').start().ready().log(workersStarted());
    expect(story.entry().verdict).toBe('healthy');
    expect(story.detail().attempts.map(({ state }) => state)).toEqual(['crashed', 'stopped', 'working']);
  });
});

describe('what whyz cannot see', () => {
  test('nothing is healthy while the cluster is out of reach', () => {
    const story = new Story();
    story.pod().start().ready().log(workersStarted());
    story.observe({ type: 'disconnected', cluster: 'test', reason: 'refused' });
    expect(story.entry().verdict).toBe('unknown');
    expect(story.board.status()).toMatchObject({
      connection: 'unreachable',
      error: 'refused',
      staleSince: story.now,
    });
    story.observe({ type: 'connected', cluster: 'test' });
    expect(story.entry().verdict).toBe('healthy');
  });

  test('a controller whose pods may not be listed is unknown, with the reason', () => {
    const story = new Story();
    const spot = {
      id: 'pods',
      namespace: 'db',
      resource: 'pods',
      problem: 'whyz may not list pods in db',
      hides: 'Its pods',
      remedy: null,
    };
    story.observe({ type: 'blind-spot', spot });
    expect(story.entry()).toMatchObject({ verdict: 'unknown', headline: spot.problem });
  });

  test('a failed scrape is a gap with its reason, not the last depth', () => {
    const story = new Story();
    const pod = story.pod().start().metrics({ depth: 7 });
    story.wait(1).observe({
      type: 'signal-lost',
      controller: story.key,
      run: pod.run,
      signal: 'metrics',
      why: 'timed out',
      remedy: null,
    });
    expect(story.entry().queues[0]?.depth).toMatchObject({ basis: 'unknown', why: 'timed out' });
    expect(story.detail().focus?.queues.value?.[0]?.samples.map(({ depth }) => depth)).toEqual([7, null]);
  });
});

test('an unchanged entry is the same object, so that the stream does not send it again', () => {
  const story = new Story();
  story.pod().start().ready().log(workersStarted());
  const before = story.entry();
  expect(story.wait(60).entry()).toBe(before);
});
