import { expect, test } from 'vitest';
import { parseGoroutines } from '../../parse/go-stack';
import { probeFact } from '../../testing/facts';
import { goroutineDump, info, sourceStarted, workersStarted } from '../../testing/lines';
import { causeOfLog, klog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';

const probes = { startup: null, liveness: probeFact({ initialDelayMs: 10_000 }), readiness: null };
const kill = 'Container manager failed liveness probe, will be restarted';

test('gauges warn first, then name the queue, and the probe kill stays the effect', () => {
  const fake = new FakeCluster();
  const pod = fake.pod('a', { probes }).start();
  const read = (depth: number) => {
    fake.wait(2);
    pod.metrics({ name: 'pods', depth, capacity: 100 }, null);
  };
  read(85);
  expect(fake.entry()).toMatchObject({ verdict: 'at-risk', warnings: [{ id: 'queue-near-limit' }] });
  [100, 100, 100].forEach(read);
  expect(fake.entry().cause).toMatchObject({ id: 'queue-full', subject: 'pods' });
  pod.event('Killing', kill, 'Normal').exit(137);
  expect(fake.entry().cause).toMatchObject({ id: 'queue-full', container: 'manager' });
});

test('a queue at its limit whose items are being finished is not full', () => {
  const fake = new FakeCluster({ settings: { queueLimits: [{ queue: null, limit: 100 }] } });
  const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
  for (let workCount = 1; workCount < 20; workCount++) {
    fake.wait(2);
    pod.metrics({ depth: 100, workCount });
  }
  expect(fake.entry()).toMatchObject({ verdict: 'at-risk', cause: null });
});

function dumped(state: string) {
  const fake = new FakeCluster();
  const pod = fake.pod('a', { probes }).start().log(info('Listing daemon pods'));
  fake.wait(2);
  expect(fake.model.questions(fake.key, fake.now)).toEqual([]);
  fake.wait(14);
  expect(fake.model.questions(fake.key, fake.now)).toEqual([{ type: 'stacks', run: pod.run }]);
  fake.observe({
    type: 'stacks',
    controller: fake.key,
    run: pod.run,
    goroutines: parseGoroutines(goroutineDump(state)),
    total: 2,
  });
  fake.wait(5);
  pod.event('Killing', kill, 'Normal').exit(137);
  return fake.entry().cause;
}

test('a dump is asked for before the kill, and names the blocked sender', () => {
  expect(dumped('chan send')).toMatchObject({
    id: 'queue-full',
    confidence: 'likely',
    subject: 'watcher.(*Watcher).Enqueue (watcher.go:88)',
  });
});

test('a leaked sender beside a main goroutine that waits for a lock is no full queue', () => {
  expect(dumped('sync.Mutex.Lock')).toMatchObject({
    id: 'startup-hang',
    subject: 'watcher.(*Watcher).Enqueue (watcher.go:88)',
  });
});

test('the dump that SIGQUIT leaves in the log is read too', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().log(info('Listing daemon pods'));
  fake.wait(20);
  pod.log('SIGQUIT: quit', 'PC=0x47 m=0 sigcode=0', '', ...goroutineDump('chan send')).exit(2);
  expect(fake.entry().cause).toMatchObject({ id: 'queue-full', evidence: [{ line: 6 }, {}] });
});

test('a saved dump shows a full queue by a blocked send, and not by a blocked receive', () => {
  expect(causeOfLog(...goroutineDump('chan send'))?.id).toBe('queue-full');
  expect(causeOfLog(...goroutineDump('chan receive'))?.id).toBe('startup-hang');
});

test('a log that keeps saying so shows a full queue, and one mention does not', () => {
  const full = klog('E', 'work queue is full, dropping an item');
  expect(causeOfLog(full, full)?.id).toBe('queue-full');
  expect(causeOfLog(full)?.id).toBe('unknown');
});

test('a working controller whose log goes on is taking items off its full queue', () => {
  const fake = new FakeCluster();
  const pod = fake.pod().start().ready().log(workersStarted());
  for (let poll = 0; poll < 10; poll++) {
    fake.wait(3);
    pod.log(info('Handled an item')).metrics({ name: 'pods', depth: 100, capacity: 100 }, null);
  }
  expect(fake.entry()).toMatchObject({ verdict: 'at-risk', cause: null });
});
