import { expect, test } from 'vitest';
import { sourceStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

test('a check is a start at first, then a cause with its reason, and clears when it passes', () => {
  const story = new Story();
  const pod = story.pod().start().readyz({ ping: null, routes: 'no table yet' });
  expect(story.entry()).toMatchObject({
    verdict: 'starting',
    headline: 'Waiting on check routes: no table yet',
  });
  story.wait(25);
  pod.readyz({ ping: null, routes: 'no table yet' });
  expect(story.entry().cause).toMatchObject({
    id: 'check-failing',
    subject: 'routes',
    summary: 'Check routes fails: no table yet',
  });
  pod.readyz({ ping: null, routes: null }).ready();
  expect(story.entry().verdict).toBe('healthy');
});

test('joining late, one reading is enough', () => {
  const story = new Story();
  const pod = story.pod().start();
  story.wait(3600);
  pod.readyz({ routes: 'no table yet' });
  expect(story.entry().cause?.id).toBe('check-failing');
});

test('a check that waits for a sync within its timeout is no cause', () => {
  const story = new Story();
  const pod = story.pod().start().log(sourceStarted('Pod'));
  story.wait(40);
  pod.readyz({ warm: 'caches are cold' });
  expect(story.entry()).toMatchObject({ verdict: 'starting', cause: null });
});
