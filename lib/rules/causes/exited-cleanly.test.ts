import { expect, test } from 'vitest';
import { info } from '../../testing/lines';
import { causeOfLog } from '../../testing/saved-log';
import { Story } from '../../testing/story';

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
  const story = new Story();
  story.pod().start().log(info('nothing to do')).exit(code);
  expect(story.entry().cause?.id).toBe(id);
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
