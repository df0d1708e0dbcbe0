import { expect, test } from 'vitest';
import { Story } from '../../testing/story';

test.each([
  ['Failed', 'Error: secret "db-login" not found', 'db-login', 'kubectl -n db get secrets'],
  ['Failed', "Error: couldn't find key dsn in Secret db/db-login", 'key dsn', 'describe secret db-login'],
])('%s: %s', (reason, message, named, advice) => {
  const story = new Story();
  story.pod().event(reason, message);
  const { cause } = story.wait(20).entry();
  expect(cause?.id).toBe('config-missing');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a Secret that a volume lacks is a failed mount', () => {
  const story = new Story();
  const pod = story.pod();
  pod.event('FailedMount', 'MountVolume.SetUp failed for volume "login" : secret "db-login" not found');
  story.wait(20);
  expect(story.entry().cause?.id).toBe('mount-failed');
});
