import { expect, test } from 'vitest';
import { error, forbidden, goPanic, info, workersStarted } from '../../testing/lines';
import { causeOfLog, klog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';

test('it names the first application frame and the goroutine’s creator', () => {
  const fake = new FakeCluster();
  fake.pod().start().log(goPanic('runtime error: index out of range [3] with length 0')).exit(2);
  const { cause } = fake.entry();
  expect(cause).toMatchObject({ id: 'panic', subject: 'pool.(*Pool).apply (pool.go:57)' });
  expect(cause?.summary).toContain('index out of range');
  expect(cause?.evidence.map(({ text }) => text)).toContain(
    'goroutine created by events.(*Queue).Run (queue.go:31)',
  );
});

test('the same stack in several pods is one finding with a count', () => {
  const fake = new FakeCluster({ desired: 2 });
  fake.pod('a').start().log(goPanic('boom')).exit(2).start().log(goPanic('boom')).exit(2);
  fake.pod('b').start().log(goPanic('boom', 'other')).exit(2).start().log(goPanic('boom')).exit(2);
  expect(fake.entry().cause).toMatchObject({ id: 'panic', attempts: 3, pods: 2 });
});

test('a panic is found after a long log and before a long dump', () => {
  const fake = new FakeCluster();
  const noise = Array.from({ length: 2000 }, (_, index) => info(`item ${index}`));
  const dump = Array.from({ length: 1000 }, (_, index) => `goroutine ${index + 50} [select]:\nmain.idle()\n`);
  fake
    .pod()
    .start()
    .log(...noise, goPanic('boom'), '', ...dump)
    .exit(2);
  expect(fake.entry().cause?.subject).toBe('pool.(*Pool).apply (pool.go:57)');
});

test('a panic that wraps a refusal is the refusal', () => {
  const fake = new FakeCluster();
  fake
    .pod()
    .start()
    .log(goPanic(forbidden('nodes')))
    .exit(2);
  expect(fake.entry().cause?.id).toBe('rbac-denied');
});

test('a recovered panic is no cause', () => {
  const fake = new FakeCluster();
  fake.pod().start().ready().log(workersStarted(), error('Reconciler error', 'panic: boom [recovered]'));
  expect(fake.entry().cause).toBeNull();
});

test.each([
  [
    'Java',
    [
      'Exception in thread "main" java.lang.NullPointerException',
      '\tat java.base/java.util.Objects.requireNonNull(Objects.java:233)',
      '\tat com.example.shelf.Shelver.sort(Shelver.java:41)',
    ],
    'Shelver.sort (Shelver.java:41)',
  ],
  [
    'Python',
    [
      'Traceback (most recent call last):',
      '  File "/app/main.py", line 9, in <module>',
      '    run()',
      '  File "/app/shelf.py", line 4, in sort',
      '    1 / n',
      'ZeroDivisionError: division by zero',
    ],
    'sort (shelf.py:4)',
  ],
  [
    'Node',
    [
      "TypeError: Cannot read properties of undefined (reading 'spec')",
      '    at pick (/app/node_modules/x/i.js:1:1)',
      '    at sort (/app/shelf.js:4:9)',
    ],
    'sort (shelf.js:4)',
  ],
  ['Rust', ["thread 'main' panicked at src/shelf.rs:4:9:", 'attempt to divide by zero'], 'src/shelf.rs:4'],
  [
    'older Rust',
    ["thread 'main' panicked at 'attempt to divide by zero', src/shelf.rs:4:9"],
    'src/shelf.rs:4',
  ],
  [
    'cgo',
    [
      'SIGSEGV: segmentation violation',
      'PC=0x7f m=0 sigcode=1',
      '',
      'goroutine 1 [syscall]:',
      'main._Cfunc_sort()',
      '\t/src/shelf.go:4 +0x1d',
    ],
    'main._Cfunc_sort (shelf.go:4)',
  ],
  [
    'client-go',
    [klog('E', 'Observed a panic: boom'), ...goPanic('boom').split('\n').slice(2)],
    'pool.(*Pool).apply (pool.go:57)',
  ],
  ['Go, without its first line', goPanic('boom').split('\n').slice(1), 'pool.(*Pool).apply (pool.go:57)'],
])('a crash in %s names its first application frame', (_, lines, subject) => {
  const cause = causeOfLog(...lines);
  expect(cause).toMatchObject({ id: 'panic', subject });
  expect(cause?.stack?.frames.some(({ application }) => application)).toBe(true);
});

test.each([
  [
    'Java',
    [
      '10:15:30.120 [main] WARN c.e.Main - odd item',
      'java.lang.NullPointerException',
      '\tat com.example.A.b(A.java:1)',
    ],
  ],
  ['Node', ['TypeError: odd item', '    at sort (/app/shelf.js:4:9)', 'info: listening on 8080']],
  [
    'Rust',
    [
      "thread 'worker' panicked at src/shelf.rs:4:9:",
      'odd item',
      '[2026-03-14T03:00:00Z INFO  shelf] reconciled a',
    ],
  ],
])('a stack that a %s process lived through is no crash', (_, lines) => {
  expect(causeOfLog(...lines)).toBeNull();
});
