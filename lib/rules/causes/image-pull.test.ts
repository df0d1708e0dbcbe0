import { expect, test } from 'vitest';
import { Story } from '../../testing/story';

test.each([
  [
    'Failed',
    'Failed to pull image "example.org/db:7": rpc error: code = NotFound desc = failed to pull and unpack image "example.org/db:7": manifest unknown',
    'example.org/db:7: manifest unknown',
    'set image',
  ],
  [
    'Failed',
    'Failed to pull image "example.org/db:7": pull access denied',
    'access denied',
    'imagePullSecrets',
  ],
  [
    'ErrImageNeverPull',
    'Container image "db:dev" is not present with pull policy of Never',
    'db:dev',
    'imagePullPolicy',
  ],
])('%s: %s', (reason, message, named, advice) => {
  const story = new Story();
  story.pod().event(reason, message);
  const { cause } = story.wait(20).entry();
  expect(cause?.id).toBe('image-pull');
  expect(cause?.summary).toContain(named);
  expect(JSON.stringify(cause?.nextSteps)).toContain(advice);
});

test('a pull that then succeeded is no cause', () => {
  const story = new Story();
  const pod = story.pod();
  pod.event('Failed', 'Failed to pull image "example.org/db:7": i/o timeout');
  story.wait(20);
  pod.event('Pulled', 'Successfully pulled image "example.org/db:7"', 'Normal');
  story.wait(20);
  expect(story.entry().cause?.id).toBe(undefined);
});

test('another try is not progress', () => {
  const story = new Story();
  const pod = story.pod();
  pod.event('Failed', 'Failed to pull image "example.org/db:7": i/o timeout');
  story.wait(20);
  pod.event('Pulling', 'Pulling image "example.org/db:7"', 'Normal');
  story.wait(20);
  expect(story.entry().cause?.id).toBe('image-pull');
});
