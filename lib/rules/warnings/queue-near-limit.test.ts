import { expect, test } from 'vitest';
import { sourceStarted, workersStarted } from '../../testing/lines';
import { Story } from '../../testing/story';

function working(limit: number | null) {
  const story = new Story({ settings: limit ? { queueLimits: [{ queue: null, limit }] } : {} });
  return { story, pod: story.pod().start().ready().log(sourceStarted('Pod'), workersStarted()) };
}

test('80% of a hard limit warns, 79% does not, and the warning ends once it has drained', () => {
  const { story, pod } = working(100);
  pod.metrics({ depth: 79 });
  expect(story.entry().verdict).toBe('healthy');
  story.wait(1);
  pod.metrics({ depth: 80 });
  expect(story.entry()).toMatchObject({
    verdict: 'at-risk',
    warnings: [{ id: 'queue-near-limit', subject: 'cluster' }],
  });
  story.wait(20);
  pod.metrics({ depth: 10 });
  expect(story.entry().warnings).toEqual([]);
});

test('a derived limit is drawn but never warns', () => {
  const { story, pod } = working(null);
  pod.metrics({ depth: 900, workCount: 10, workSeconds: 20 });
  story.wait(10);
  pod.metrics({ depth: 890, workCount: 20, workSeconds: 40 });
  const { verdict, queues } = story.entry();
  expect(verdict).toBe('healthy');
  expect(queues[0]).toMatchObject({
    limit: { basis: 'inferred', value: { items: 60, kind: 'derived' } },
    drainSeconds: { value: 890 },
  });
});
