import { expect, test } from 'vitest';
import { goPanic, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

test('early panics that restarts hid are counted, and the stack outlives the pod', () => {
  const story = new Story({ desired: 2 });
  const [first] = ['a', 'b'].map((name) =>
    story.pod(name).start().log(goPanic('boom')).exit(2).start().ready().log(workersStarted()),
  );
  story.wait(30);
  first?.remove();
  story.pod('c').start().ready().log(workersStarted());
  const { verdict, warnings } = story.entry();
  expect(verdict).toBe('at-risk');
  expect(warnings[0]?.summary).toBe(
    '2 of 5 starts of this revision died within 1 s of starting, at the same place: pool.(*Pool).apply (pool.go:57)',
  );
  expect(story.detail('a#1').focus?.stack?.frames.map(({ application }) => application)).toEqual([
    false,
    true,
  ]);
});

test('a plain crash loop, and one that a new revision fixed, are no race', () => {
  const story = new Story();
  const pod = story.pod('a').start().log(goPanic('boom')).exit(2).start().log(goPanic('boom')).exit(2);
  expect(story.entry().warnings).toEqual([]);
  story.wait(5);
  pod.remove();
  story.pod('b', {}, { revision: 'r2' }).start().ready().log(workersStarted());
  expect(story.wait(30).entry()).toMatchObject({ verdict: 'healthy', warnings: [] });
});

test('a pod that always dies beside one that never does is no race', () => {
  const story = new Story({ desired: 2 });
  story.pod('a').start().log(goPanic('boom')).exit(2).start().log(goPanic('boom')).exit(2);
  story.pod('b').start().ready().log(workersStarted());
  expect(story.wait(30).entry()).toMatchObject({ cause: { id: 'panic' }, warnings: [] });
});
