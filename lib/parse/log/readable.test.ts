import { expect, it } from 'vitest';
import { parseLogLine } from './line';
import { readableLine } from './readable';

it.each([
  [
    '{"level":"error","ts":1741082400,"msg":"No start","error":"pod \\"a\\" gone","stacktrace":"main.main","n":1}',
    'No start: pod "a" gone n=1',
  ],
  ['level=error err=eof why="too slow" caller=a.go:1', 'eof why="too slow"'],
  ['{"msg":"first\\n\\tsecond\\ngoroutine 1 [running]:\\nmain.main()"}', 'first second'],
  ['just text', 'just text'],
])('makes %s readable', (line, expected) => {
  expect(readableLine(parseLogLine(line, null))).toBe(expected);
});
