import { expect, test } from 'vitest';
import { causeOfLog } from '../testing/saved-log';
import { learnMargin } from '../import/text/margin';
import { parseLogLine } from '../parse/log/line';

const zap = (second: number, level: string, message: string) =>
  `${new Date(Date.UTC(2026, 2, 14, 3, 0, second)).toISOString()}\t${level}\tsetup\t${message}`;
const everyTenSeconds = (message: string, level = 'INFO') =>
  [1, 11, 21, 31, 41].map((second) => zap(second, level, message));
const missing = zap(
  1,
  'ERROR',
  'if kind is a CRD, it should be installed before calling Start\t{"error": "no matches for kind \\"Vat\\" in version \\"a.example/v1\\""}',
);
const workers = (second: number) => zap(second, 'INFO', 'Starting workers\t{"controller": "cask"}');

test.each<[string, string[], string | undefined]>([
  ['a wait that never ends', everyTenSeconds('Waiting for the warehouse to open'), 'unknown'],
  [
    'a wait for an API group',
    everyTenSeconds('Paused until API group casks.example is there'),
    'crd-missing',
  ],
  [
    'a wait for the peer named before it',
    [zap(0, 'INFO', 'Connecting to vault.sec:8200'), ...everyTenSeconds('Nothing yet, attempt 2')],
    'dependency-unreachable',
  ],
  ['a wait for work', everyTenSeconds('Waiting for the next poll'), undefined],
  ['a wait that ended', [...everyTenSeconds('Waiting for the warehouse to open'), workers(50)], undefined],
  ['a warning that repeats', everyTenSeconds('the cellar is damp', 'WARN'), 'unknown'],
  ['one last error', [zap(0, 'INFO', 'v1'), zap(1, 'ERROR', 'the cellar is damp')], 'unknown'],
  ['an error that progress followed', [zap(1, 'ERROR', 'the cellar is damp'), workers(2)], undefined],
  [
    'a default in place of a bad setting',
    [zap(1, 'WARN', 'invalid configuration of the timeout, defaults to 5s')],
    undefined,
  ],
  ["a missing kind beside another loop's start", [missing, workers(1)], 'crd-missing'],
  ['a missing kind that came later', [missing, workers(12)], undefined],
  [
    "a server's bad JSON",
    [zap(1, 'ERROR', "no catalogue: invalid character '<' looking for beginning of value")],
    'unknown',
  ],
  [
    'a logger that dies',
    [
      zap(1, 'ERROR', 'dial tcp 10.1.2.3:5432: connect: connection refused'),
      'log: exiting because of error: log: cannot create log: open /tmp/a.log: no such file or directory',
    ],
    'dependency-unreachable',
  ],
  [
    'a logged panic whose stack is cut',
    [
      zap(1, 'ERROR', 'Observed a panic: nil map'),
      'goroutine 7 [running]:',
      'example.com/cask.Fill(0x0)',
      '/src/fill.go:13 +0xd8',
      '/src/fi',
    ],
    'panic',
  ],
])('%s', (_, lines, id) => {
  expect(causeOfLog(...lines)?.id).toBe(id);
});

test('an error from main ends the process', () => {
  const stack = ['main.main', '\t/src/main.go:7', 'runtime.main', '\t/go/src/runtime/proc.go:267'];
  expect(causeOfLog(zap(1, 'ERROR', 'the cellar is damp'), ...stack)?.summary).toMatch(/^Ended after/);
});

test('a frame around the text, and times with no date, are read through', () => {
  const framed = ['│ 12:01:00.100 panic: nil map      │', '│ 12:01:01.100 exiting             │'];
  expect(framed.map(learnMargin(framed))).toEqual(['12:01:00.100 panic: nil map', '12:01:01.100 exiting']);
  const [first, second] = ['12:01:00.600 synced', '12:01:10.300 handling'].map(
    (line) => parseLogLine(line, null).time!,
  );
  expect(second! - first!).toBe(9700);
});
