import { expect, test } from 'vitest';
import { goPanic } from '../../../lib/testing/lines';
import { FakeCluster } from '../../../lib/testing/fake-cluster';
import { outcomeText } from './wait-text';

const message = `The new revision has crashed twice in a row, ${'again and '.repeat(8)}again.`;

function failure(isTerminal: boolean) {
  const fake = new FakeCluster();
  fake.pod().start().log(goPanic('boom')).exit(2);
  const detail = fake.detail();
  const decision = { state: 'failed' as const, message, cause: detail.cause, judgedByReadiness: false };
  return outcomeText({ key: detail.key, decision, detail, now: fake.now }, [], {
    colour: false,
    isTerminal,
  });
}

test('on a terminal, a failure gives its cause, next step and evidence in 80 columns', () => {
  const text = failure(true);
  expect(text).toMatch(/FAILED[^]*panic \(certain\)[^]*Next[^]*Evidence/);
  expect(text.split('\n').filter((line) => line.length > 80)).toEqual([]);
});

test('in a pipe, the decision stays on one line for a script to find', () => {
  expect(failure(false)).toContain(`\n  ${message}\n`);
});
