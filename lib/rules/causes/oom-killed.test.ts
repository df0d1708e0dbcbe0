import { expect, test } from 'vitest';
import { sourceStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

test('it gives the limit and the command that doubles it', () => {
  const story = new Story();
  story
    .pod('a', { memoryLimitBytes: 128 * 2 ** 20 })
    .start()
    .log(sourceStarted('Pod'))
    .exit(137, 'OOMKilled');
  const { cause } = story.entry();
  expect(cause?.summary).toBe(
    'Container manager ran out of memory at its limit of 128Mi while filling its caches',
  );
  expect(cause?.nextSteps[0]?.command).toBe(
    'kubectl -n db set resources deployment/db-operator -c manager --limits=memory=256Mi',
  );
});

test('exit code 137 alone is not proof', () => {
  const story = new Story();
  story.pod().start().exit(137);
  expect(story.entry().cause?.id).toBe('unknown');
});
