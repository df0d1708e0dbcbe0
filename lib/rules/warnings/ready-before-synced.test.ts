import { expect, test } from 'vitest';
import { electionStarted, leaseAcquired, sourceStarted, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

function syncAfterLeading(seconds: number) {
  const story = new Story();
  const pod = story.pod().start().ready().log(electionStarted);
  story.wait(600);
  pod.log(leaseAcquired, sourceStarted('Pod'));
  story.wait(seconds);
  pod.log(workersStarted());
  return story;
}

test('the window counts from taking the lease, and must be 5 s', () => {
  expect(syncAfterLeading(4).entry().warnings).toEqual([]);
  expect(syncAfterLeading(6).entry().warnings).toMatchObject([
    { id: 'ready-before-synced', summary: expect.stringContaining('for 6 s') },
  ]);
});

test('a new revision ends it', () => {
  const story = syncAfterLeading(6);
  story.pod('b', {}, { revision: 'r2' });
  expect(story.entry().warnings).toEqual([]);
});

test('a loop that starts a day later is not part of the start', () => {
  const story = new Story({ settings: { syncTimeoutMs: 120_000 } });
  const pod = story.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
  story.wait(86_400);
  pod.log(sourceStarted('Widget', 'widget'));
  expect(story.wait(1).entry().warnings).toEqual([]);
  pod.log(workersStarted('widget'));
  expect(story.entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
});
