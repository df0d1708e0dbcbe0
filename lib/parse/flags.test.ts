import { expect, it } from 'vitest';
import { flagValue } from './flags';

it.each([
  ['--port=80', '80'],
  ['--port 80', '80'],
  ['-port -1', '-1'],
  ['--port=a=b', 'a=b'],
  ['--port=', ''],
  ['--port', 'true'],
  ['--port --other', 'true'],
  ['--port=80 --port 81', '81'],
  ['tini -- manager --port=80', '80'],
  ['--ports=80 port=80', null],
])('reads the port in %s', (line, expected) => {
  for (const names of [['port'], ['--port'], /^port$/g])
    expect(flagValue(line.split(' '), names)).toBe(expected);
});
