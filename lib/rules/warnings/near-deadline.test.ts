import { expect, test } from 'vitest';
import { electionStarted, forbidden, sourceStarted, watchFailed, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

const ids = (story: Story) => story.entry().warnings.map(({ id }) => id);

test('it warns from 70% of the timeout, stays after a close success, and fades after an hour', () => {
  const story = new Story({ settings: { syncTimeoutMs: 100_000 } });
  const pod = story.pod().start().log(sourceStarted('ConfigMap'));
  expect(ids(story.wait(69))).toEqual([]);
  expect(story.wait(1).entry().warnings[0]?.summary).toBe(
    'Cache sync has used most of its 1m 40s timeout: its cluster controller still waits on ConfigMap',
  );
  story.wait(15);
  pod.log(workersStarted()).ready();
  expect(story.entry()).toMatchObject({
    verdict: 'at-risk',
    headline: expect.stringContaining('took 1m 25s of its 1m 40s'),
  });
  expect(story.wait(3700).entry().verdict).toBe('healthy');
  expect(story.detail().attempts[0]?.warnings).toMatchObject([{ id: 'near-deadline' }]);
});

test('a warm standby has no countdown to run out', () => {
  const story = new Story({ settings: { syncTimeoutMs: 100_000 } });
  story.pod('b').start().ready().log(sourceStarted('ConfigMap'), electionStarted);
  story.wait(90).lease('a_1');
  expect(ids(story)).toEqual([]);
});

test.each([0, 5])('nor when only its metrics say that it took over, with %i reconciles', (reconciles) => {
  const story = new Story({ settings: { syncTimeoutMs: 100_000 } });
  const pod = story.pod('b').start().ready().log(sourceStarted('ConfigMap'), electionStarted);
  story.wait(90).lease('a_1');
  pod.metrics({}, {}, false);
  story.wait(1);
  pod.metrics({}, { reconciles }, true);
  expect(story.detail().pods).toMatchObject([{ role: 'leader' }]);
  expect(ids(story)).toEqual([]);
});

test('a sync that only waited for a permission is healthy once that is granted', () => {
  const story = new Story({ settings: { syncTimeoutMs: 100_000 } });
  const pod = story
    .pod()
    .start()
    .ready()
    .log(sourceStarted('Pod'), watchFailed('Pod', forbidden('pods')));
  story.wait(90);
  pod.log(workersStarted());
  expect(story.entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
});
