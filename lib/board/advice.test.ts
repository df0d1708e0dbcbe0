import { expect, test } from 'vitest';
import { probeFact } from '../testing/facts';
import { sourceStarted } from '../testing/lines';
import { Story } from '../testing/story';

test('the advice gives the liveness budget that the countdown does', () => {
  const story = new Story();
  const probes = { startup: null, liveness: probeFact(), readiness: null };
  const pod = story.pod('a', { probes }).start().log(sourceStarted('Pod'));
  story.wait(4);
  pod.event('Unhealthy', 'Liveness probe failed: connection refused');
  const { deadline, advice } = story.detail();
  expect(deadline).toMatchObject({ id: 'liveness-probe', dueAt: deadline!.startedAt + 10_000 });
  expect(advice.at(-1)?.text).toContain('within 10 s');
});
