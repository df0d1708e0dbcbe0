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
import { FakeCluster } from '../testing/fake-cluster';

describe('a start', () => {
  test('Ready is not synced: each loop’s sources finish with its workers', () => {
    const fake = new FakeCluster();
    const pod = fake
      .pod()
      .start()
      .ready()
      .log(sourceStarted('Pod'), sourceStarted('Job'), sourceStarted('Secret', 'backup'));
    fake.wait(3);
    pod.log(workersStarted());
    expect(fake.entry()).toMatchObject({
      verdict: 'starting',
      headline: 'Syncing caches: waiting on Secret',
      sync: {
        basis: 'measured',
        value: { started: 3, synced: 2, pending: [{ loop: 'backup', source: 'Secret' }] },
      },
      deadline: { id: 'cache-sync', basis: 'inferred', dueAt: fake.now + 117_000 },
    });
    fake.wait(1);
    pod.log(workersStarted('backup'));
    expect(fake.entry()).toMatchObject({ verdict: 'healthy', judgedByReadiness: false, deadline: null });
    expect(fake.detail().focus?.sync.value?.steps.map(({ synced }) => synced)).toEqual([0, 2, 3]);
  });

  test('phases follow each other without gaps', () => {
    const fake = new FakeCluster();
    const pod = fake.pod();
    for (const act of [
      () => pod.start(),
      () => pod.log(electionStarted),
      () => pod.log(leaseAcquired, sourceStarted('Pod')),
      () => pod.log(workersStarted()),
    ]) {
      fake.wait(2);
      act();
    }
    const lengths = fake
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
    const flagged = new FakeCluster();
    flagged
      .pod('a', { args: ['/manager', '--cache-sync-timeout=5m'] })
      .start()
      .log(sourceStarted('Pod'));
    expect(flagged.entry().deadline).toMatchObject({ basis: 'measured', dueAt: flagged.now + 300_000 });

    const fake = new FakeCluster();
    const pod = fake.pod().start().log(sourceStarted('Pod'));
    fake.wait(30);
    pod.log(syncTimedOut('Pod')).exit(1).start().log(sourceStarted('Pod'));
    expect(fake.entry().deadline).toMatchObject({ basis: 'inferred', dueAt: fake.now + 30_000 });
  });

  test('informer-sync names the kinds one by one', () => {
    const fake = new FakeCluster();
    const pod = fake
      .pod()
      .start()
      .readyz({ 'informer-sync': '2 informers not started yet: [*v1.Pod *v1.Secret]' });
    fake.wait(1);
    pod.readyz({ 'informer-sync': '1 informers not started yet: [*v1.Secret]' });
    expect(fake.entry().sync.value).toMatchObject({
      started: 2,
      synced: 1,
      pending: [{ source: 'Secret' }],
    });
  });

  test('a Ready pod that shows nothing is judged by readiness, and its sync is unknown, not zero', () => {
    const fake = new FakeCluster();
    fake.pod().start().ready().log(info('hello'));
    expect(fake.wait(60).entry()).toMatchObject({
      verdict: 'healthy',
      judgedByReadiness: true,
      sync: { basis: 'unknown', value: null },
    });
  });
});

describe('leader election', () => {
  test('a standby is healthy and has no countdown, even with warm caches', () => {
    const fake = new FakeCluster({ desired: 2 });
    fake.pod('a').start().ready().log(electionStarted, leaseAcquired, sourceStarted('Pod'), workersStarted());
    const standby = fake.pod('b').start().ready().log(sourceStarted('Pod'), electionStarted);
    fake.lease('a_1');
    expect(fake.entry()).toMatchObject({
      verdict: 'healthy',
      headline: 'Working: caches synced, with 1 standby',
    });
    expect(fake.detail(standby.run.id).focus).toMatchObject({ state: 'standby', deadlines: [] });
  });

  test('a restarted pod that waits for its former self is no standby', () => {
    const fake = new FakeCluster();
    const pod = fake.pod('a').start().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
    fake.lease('a_1');
    fake.wait(2);
    pod.log(goPanic('boom')).exit(2).start().ready().log(electionStarted);
    expect(fake.wait(12).entry()).toMatchObject({ verdict: 'failing', cause: { id: 'panic' } });
  });
});

describe('a crash loop', () => {
  test('joining late counts only the run that could be read', () => {
    const fake = new FakeCluster();
    fake.pod('a', { restartCount: 47 }).start().log(goPanic('boom')).exit(2);
    expect(fake.entry()).toMatchObject({
      restarts: 47,
      examined: 1,
      crashes: [{ cause: 'panic' }],
      deadline: { id: 'back-off', dueAt: fake.now + 40_000 },
    });
  });

  test('it stays failing until a run outlives the ones before', () => {
    const fake = new FakeCluster();
    const pod = fake.pod();
    for (let run = 0; run < 2; run++) {
      pod.start().ready().log(workersStarted());
      fake.wait(20);
      pod.log(goPanic('boom')).exit(2);
    }
    pod.start().ready().log(workersStarted());
    expect(fake.wait(15).entry().verdict).toBe('failing');
    expect(fake.wait(15).entry()).toMatchObject({ verdict: 'healthy', examined: 2 });
  });

  test('what is kept is bounded, and includes the first crash', () => {
    const fake = new FakeCluster();
    const pod = fake.pod().start().log(goPanic('the first')).exit(2);
    for (let run = 0; run < 100; run++) {
      fake.wait(10);
      pod.start().log(goPanic('a repeat')).exit(2);
    }
    const { attempts } = fake.detail();
    expect(attempts).toHaveLength(pastRunsKept + 1);
    expect(attempts[0]?.cause?.summary).toContain('the first');
  });

  test('a deleted pod’s end is no crash, and its earlier crash stays readable', () => {
    const fake = new FakeCluster();
    const pod = fake.pod('a').start().log(goPanic('boom')).exit(2);
    fake.wait(5);
    pod.start().remove();
    fake.pod('b').start().ready().log(workersStarted());
    expect(fake.entry().verdict).toBe('healthy');
    expect(fake.detail().attempts.map(({ state }) => state)).toEqual(['crashed', 'stopped', 'working']);
  });
});

describe('what whyz cannot see', () => {
  test('nothing is healthy while the cluster is out of reach', () => {
    const fake = new FakeCluster();
    fake.pod().start().ready().log(workersStarted());
    fake.observe({ type: 'disconnected', cluster: 'test', reason: 'refused' });
    expect(fake.entry().verdict).toBe('unknown');
    expect(fake.model.status()).toMatchObject({
      connection: 'unreachable',
      error: 'refused',
      staleSince: fake.now,
    });
    fake.observe({ type: 'connected', cluster: 'test' });
    expect(fake.entry().verdict).toBe('healthy');
  });

  test('a controller whose pods may not be listed is unknown, with the reason', () => {
    const fake = new FakeCluster();
    const spot = {
      id: 'pods',
      namespace: 'db',
      resource: 'pods',
      problem: 'whyz may not list pods in db',
      hides: 'Its pods',
      remedy: null,
    };
    fake.observe({ type: 'blind-spot', spot });
    expect(fake.entry()).toMatchObject({ verdict: 'unknown', headline: spot.problem });
  });

  test('a failed scrape is a gap with its reason, not the last depth', () => {
    const fake = new FakeCluster();
    const pod = fake.pod().start().metrics({ depth: 7 });
    fake.wait(1).observe({
      type: 'signal-lost',
      controller: fake.key,
      run: pod.run,
      signal: 'metrics',
      why: 'timed out',
      remedy: null,
    });
    expect(fake.entry().queues[0]?.depth).toMatchObject({ basis: 'unknown', why: 'timed out' });
    expect(fake.detail().focus?.queues.value?.[0]?.samples.map(({ depth }) => depth)).toEqual([7, null]);
  });
});

test('an unchanged entry is the same object, so that the stream does not send it again', () => {
  const fake = new FakeCluster();
  fake.pod().start().ready().log(workersStarted());
  const before = fake.entry();
  expect(fake.wait(60).entry()).toBe(before);
});
