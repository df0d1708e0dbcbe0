import { expect, it } from 'vitest';
import { entryOf } from '../../lib/testing/views';
import { describeRestarts } from '../../lib/view/summary-rollout';

it.each([
  [0, 0, null],
  [0, 3, '3 failed runs'],
  [47, 1, '47 restarts, 1 examined'],
  [1, 0, '1 restart, 0 examined'],
  [2, 2, '2 restarts'],
  [2, 3, '2 restarts'],
])('describes %i restarts with %i runs examined', (restarts, examined, text) => {
  expect(describeRestarts(entryOf('a', { restarts, examined }))).toBe(text);
});
