import { expect, test } from 'vitest';
import { probeFact } from '../../testing/facts';
import { electionStarted, info, sourceStarted, workersStarted } from '../../testing/lines';
import { causeOfLog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';

function killedAfter(line: string) {
  const fake = new FakeCluster();
  const pod = fake
    .pod('a', { probes: { startup: null, liveness: probeFact(), readiness: null } })
    .start()
    .log(info(line));
  fake.wait(14);
  pod.event('Unhealthy', 'Liveness probe failed: connection refused');
  pod.event('Killing', 'Container manager failed liveness probe, will be restarted', 'Normal').exit(137);
  return fake.entry().cause;
}

test('silence until the kill is a hang, with how to get the stack and no invented queue', () => {
  const cause = killedAfter('Listing daemon pods');
  expect(cause?.id).toBe('startup-hang');
  expect(cause?.summary).toBe(
    'Container manager went silent for 14 s after “Listing daemon pods”, until its liveness probe killed it',
  );
  expect(cause?.nextSteps[0]?.command).toContain('--target=manager --profile=baseline -- kill -QUIT 1');
});

test('a server that went quiet after it began to listen was killed by a wrong probe', () => {
  expect(killedAfter('Listening on :9000')?.id).toBe('probe-killed');
});

test('a Ready pod whose workers never return is hung, unless it has finished work before', () => {
  const verdictAfter = (workCount: number) => {
    const fake = new FakeCluster();
    const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
    fake.wait(90);
    pod.metrics({ depth: 3, workCount, longestRunningSeconds: 89 }, { activeWorkers: 2 });
    return fake.entry().cause?.id ?? null;
  };
  expect([verdictAfter(0), verdictAfter(12)]).toEqual(['startup-hang', null]);
});

test('a standby’s silence is no hang', () => {
  const fake = new FakeCluster();
  fake.pod('b').start().ready().log(electionStarted);
  fake.wait(600).lease('a_1');
  expect(fake.entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
  expect(fake.model.questions(fake.key, fake.now)).toEqual([]);
});

test('a saved dump is a hang if main waits for a lock, and not if it waits to be stopped', () => {
  const main = ['main.main()', '\t/src/main.go:30 +0x1d'];
  const lock = [
    'sync.(*Mutex).Lock(...)',
    '\t/go/src/sync/mutex.go:90',
    'main.load()',
    '\t/src/load.go:7 +0x1d',
  ];
  expect(causeOfLog('goroutine 1 [sync.Mutex.Lock, 5 minutes]:', ...lock, ...main)).toMatchObject({
    id: 'startup-hang',
    subject: 'main.load (load.go:7)',
  });
  expect(causeOfLog('goroutine 1 [chan receive, 5 minutes]:', ...main)).toBeNull();
});

test('workers that did finish items count as hung only after ten silent minutes with work waiting', () => {
  const causeAfter = (seconds: number, depth: number) => {
    const fake = new FakeCluster();
    const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
    fake.wait(seconds);
    pod.metrics({ depth, workCount: 100, longestRunningSeconds: seconds }, { activeWorkers: 2 });
    return fake.entry().cause?.id ?? null;
  };
  expect([causeAfter(700, 50), causeAfter(300, 50), causeAfter(700, 0)]).toEqual([
    'startup-hang',
    null,
    null,
  ]);
});
