import { expect, test } from 'vitest';
import { info } from '../../testing/lines';
import { causeOfLog } from '../../testing/saved-log';
import { FakeCluster } from '../../testing/fake-cluster';

const help = [
  'Shelves things.',
  '',
  'Usage:',
  '  shelf [command]',
  '',
  'Flags:',
  '  --strict   fail on any error',
];

test.each([
  [0, 'exited-cleanly'],
  [1, 'unknown'],
])('exit code %i with no error is %s', (code, id) => {
  const fake = new FakeCluster();
  fake.pod().start().log(info('nothing to do')).exit(code);
  expect(fake.entry().cause?.id).toBe(id);
});

test('a log that is only help text is a clean exit', () => {
  expect(causeOfLog(...help)).toMatchObject({
    id: 'exited-cleanly',
    summary: expect.stringContaining('usage'),
  });
});

test('help text after an error is that error', () => {
  expect(causeOfLog('Error: unknown flag: --zone', ...help.slice(2))?.id).toBe('bad-config');
});
