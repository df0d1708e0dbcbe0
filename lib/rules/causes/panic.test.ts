import { expect, test } from 'vitest';
import { error, forbidden, goPanic, info, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

test('it names the first application frame and the goroutine’s creator', () => {
  const story = new Story();
  story.pod().start().log(goPanic('runtime error: index out of range [3] with length 0')).exit(2);
  const { cause } = story.entry();
  expect(cause).toMatchObject({ id: 'panic', subject: 'pool.(*Pool).apply (pool.go:57)' });
  expect(cause?.summary).toContain('index out of range');
  expect(cause?.evidence.map(({ text }) => text)).toContain(
    'goroutine created by events.(*Queue).Run (queue.go:31)',
  );
});

test('the same stack in several pods is one finding with a count', () => {
  const story = new Story({ desired: 2 });
  story.pod('a').start().log(goPanic('boom')).exit(2).start().log(goPanic('boom')).exit(2);
  story.pod('b').start().log(goPanic('boom', 'other')).exit(2).start().log(goPanic('boom')).exit(2);
  expect(story.entry().cause).toMatchObject({ id: 'panic', attempts: 3, pods: 2 });
});

test('a panic is found after a long log and before a long dump', () => {
  const story = new Story();
  const noise = Array.from({ length: 2000 }, (_, index) => info(`item ${index}`));
  const dump = Array.from({ length: 1000 }, (_, index) => `goroutine ${index + 50} [select]:\nmain.idle()\n`);
  story
    .pod()
    .start()
    .log(...noise, goPanic('boom'), '', ...dump)
    .exit(2);
  expect(story.entry().cause?.subject).toBe('pool.(*Pool).apply (pool.go:57)');
});

test('a panic that wraps a refusal is the refusal', () => {
  const story = new Story();
  story
    .pod()
    .start()
    .log(goPanic(forbidden('nodes')))
    .exit(2);
  expect(story.entry().cause?.id).toBe('rbac-denied');
});

test('a recovered panic is no cause', () => {
  const story = new Story();
  story.pod().start().ready().log(workersStarted(), error('Reconciler error', 'panic: boom [recovered]'));
  expect(story.entry().cause).toBeNull();
});
