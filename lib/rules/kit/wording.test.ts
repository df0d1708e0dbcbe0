import { expect, test } from 'vitest';
import { causeOfError } from '../../testing/last-error';
import { httpStatus } from './wording';

test.each([
  ['401 Unauthorized', true],
  ['StatusCode: 401, request 7', true],
  ['ApiException: (401)', true],
  ['main.go:401 gave up', false],
  ['returned 4010 rows', false],
])('a status is told from other numbers: %s', (text, isStatus) => {
  expect(httpStatus('401', 'Unauthorized').test(text)).toBe(isStatus);
});

test.each(['a', 'a.', '/a', 'A_', '1.', '--a', 'config ', 'CRD ', 'x://', 'kernel '])(
  'a long run of "%s" before the root neither stalls the rules nor hides it',
  (unit) => {
    const cause = causeOfError(`${unit.repeat(1500 / unit.length)}: unknown flag: --shards`);
    expect(cause).toMatchObject({ id: 'bad-config', subject: '--shards' });
  },
);
