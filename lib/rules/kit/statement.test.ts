import { expect, test } from 'vitest';
import { reportsProblem } from '../../attempt/statements';
import { error, info } from '../../testing/lines';
import { keptLog, klog } from '../../testing/saved-log';
import { fullStatement, type Statement } from './statement';

function statements(...text: string[]): Statement[] {
  const lines = keptLog(text.join('\n')).lines();
  return lines.filter(reportsProblem).map((line) => fullStatement(line, lines, false));
}

const java = [
  '10:15:30.120 [main] ERROR c.e.Main - boot failed',
  'java.lang.IllegalStateException: outer',
  '\tat com.example.Main.main(Main.java:9)',
  'Caused by: java.io.IOException: root',
  '\t... 3 more',
];
const javaText = 'boot failed\njava.lang.IllegalStateException: outer\nCaused by: java.io.IOException: root';

test.each([
  ['Java', java, javaText],
  [
    'Python',
    [
      ...[
        'Traceback (most recent call last):',
        '  File "/app/a.py", line 3, in load',
        '    fail()',
        'OSError: root',
        '',
      ],
      ...['The above exception was the direct cause of the following exception:', ''],
      ...[
        'Traceback (most recent call last):',
        '  File "/app/a.py", line 9, in <module>',
        '    load()',
        'RuntimeError: outer',
      ],
    ],
    'RuntimeError: outer\nOSError: root',
  ],
  [
    'Node',
    [
      '/app/a.js:4',
      '  throw error;',
      '  ^',
      '',
      'Error: outer',
      '    at boot (/app/a.js:4:9) {',
      "  code: 'EROOT'",
      '}',
      '',
      'Node.js v22.1.0',
    ],
    "Error: outer\ncode: 'EROOT'",
  ],
  [
    'Rust',
    ['Error: outer', '', 'Caused by:', '    0: the middle', '    1: root'],
    'Error: outer\nCaused by:\n0: the middle\n1: root',
  ],
  ['klog', [klog('E', '"outer" err=<'), '\tthe root', ' >'], 'outer\nthe root'],
])('an error of %s is one statement, with its root last', (_, lines, text) => {
  expect(statements(...lines).map((statement) => statement.text)).toEqual([text]);
});

test('it adds telling fields, and the lines before as context', () => {
  const [statement] = statements(
    info('dialling', { socket: '/run/a.sock' }),
    error('no answer', 'EOF', { addr: 'db:5432', try: 2 }),
  );
  expect(statement).toMatchObject({
    text: 'no answer: EOF addr=db:5432',
    context: 'dialling socket=/run/a.sock',
  });
});

test('a statement in the middle of a long log is kept whole', () => {
  const routine = Array.from({ length: 500 }, () => info('tick'));
  expect(statements(...routine, ...java, ...routine).map(({ text }) => text)).toEqual([javaText]);
});

test('an endless statement is bounded, and keeps its root', () => {
  const causes = Array.from({ length: 5000 }, (_, index) => `Caused by: ${'x'.repeat(300)} ${index}`);
  const [statement] = statements('Error: outer', ...causes);
  expect(statement?.text).toHaveLength(4000);
  expect(statement?.text).toMatch(/ 4999$/);
});
