import { expect, test } from 'vitest';
import { sourceStarted, syncTimedOut, watchFailed } from '../../testing/lines';
import { Story } from '../../testing/story';

function timeOut(before: string[], after: string[]) {
  const story = new Story();
  const pod = story
    .pod()
    .start()
    .log(sourceStarted('ConfigMap'), sourceStarted('Job'), ...before);
  story.wait(120);
  pod.log(...after).exit(1);
  return story.entry().cause;
}

test('it names the kind and the time allowed', () => {
  const cause = timeOut([], [syncTimedOut('ConfigMap')]);
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: 'ConfigMap', confidence: 'likely' });
  expect(cause?.summary).toContain('on ConfigMap after 2m');
});

test('a kind whose list failed is blamed before the kind in the message', () => {
  const cause = timeOut([watchFailed('ConfigMap', 'stream error: INTERNAL_ERROR')], [syncTimedOut('Job')]);
  expect(cause).toMatchObject({ id: 'cache-sync-timeout', subject: 'ConfigMap' });
});
