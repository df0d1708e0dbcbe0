import { expect, test } from 'vitest';
import { error } from '../../testing/lines';
import { Story } from '../../testing/story';

test('it quotes the last words', () => {
  const story = new Story();
  story.pod().start().log(error('giving up', 'the moon is in the wrong phase')).exit(3);
  expect(story.entry().cause).toMatchObject({
    id: 'unknown',
    summary: 'Exited with code 3 after: giving up: the moon is in the wrong phase',
  });
});

test('it waits for the log before it says that it does not know', () => {
  const story = new Story();
  const pod = story.pod().start();
  story.wait(1);
  pod.die(1);
  expect(story.entry()).toMatchObject({ verdict: 'starting', cause: null, examined: 0 });
  story.wait(11);
  expect(story.entry()).toMatchObject({ verdict: 'failing', cause: { id: 'unknown' }, examined: 0 });
});

test('a pod that is merely being created has no cause', () => {
  const story = new Story();
  story.pod();
  expect(story.wait(60).entry()).toMatchObject({ verdict: 'starting', cause: null });
});

test('the stack that a logger appends is not its last word', () => {
  const story = new Story();
  const stack = ['k8s.io/apimachinery/pkg/util/runtime.logError', '\t/src/runtime/errors.go:252'];
  story
    .pod()
    .start()
    .log('2026-03-14T03:00:00Z\tERROR\tsetup\tgiving up\t{"error": "no moon"}', ...stack)
    .exit(1);
  expect(story.entry().cause?.summary).toBe('Exited with code 1 after: giving up: no moon');
});
