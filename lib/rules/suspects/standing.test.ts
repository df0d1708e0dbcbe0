import { expect, test } from 'vitest';
import { error } from '../../testing/lines';
import { Story } from '../../testing/story';

test('a running process is no longer blamed for an error that stopped 75 s ago', () => {
  const story = new Story();
  const pod = story.pod().start();
  for (let tries = 0; tries < 3; tries++) {
    story.wait(5);
    pod.log(error('no store', 'dial tcp 10.2.0.8:5432: connect: connection refused'));
  }
  const causeAfter = (seconds: number) => {
    story.wait(seconds);
    pod.log();
    return story.entry().cause?.id;
  };
  expect(causeAfter(70)).toBe('dependency-unreachable');
  expect(causeAfter(10)).not.toBe('dependency-unreachable');
});
