import { describe, expect, it } from 'vitest';
import { parseLogLine } from './line';
import type { LogRecord } from './record';

const TIME = Date.parse('2025-03-04T10:00:00.250Z');
const KLOG = '0304 10:00:00.250999       1 main.go:12]';

const LINES: [string, Partial<LogRecord>][] = [
  [`W${KLOG} disk a=b is slow`, { encoding: 'klog', level: 'warning', message: 'disk a=b is slow' }],
  [`F${KLOG} "db" is gone`, { level: 'fatal', message: '"db" is gone' }],
  [
    `E${KLOG} "Sync failed" err="pod \\"a\\" gone" logger="gc" pod={"name":"a b"} ids=[1 2] worker count=2`,
    {
      message: 'Sync failed',
      error: 'pod "a" gone',
      logger: 'gc',
      fields: { pod: '{"name":"a b"}', ids: '[1 2]', 'worker count': '2' },
    },
  ],
  [`I${KLOG} setup "msg"="Ready" "port"=80`, { message: 'Ready', logger: 'setup', fields: { port: '80' } }],
  [`E${KLOG} "Cut" err="half a sente`, { message: 'Cut', error: 'half a sente' }],
  [
    `{"ts":${TIME}.5,"caller":"a.go:1","msg":"Up\\n","v":0}`,
    { encoding: 'json', level: 'info', message: 'Up' },
  ],
  [`{"ts":${TIME},"caller":"a.go:1","msg":"Down","err":"eof"}`, { level: 'error', error: 'eof' }],
  [
    `{"level":"Level(-2)","ts":${TIME / 1000},"logger":"gc","msg":"Up","pod":{"name":"a"}}`,
    { level: 'debug', logger: 'gc', fields: { pod: '{"name":"a"}' } },
  ],
  [
    '{"time":"2025-03-04T11:00:00.25+01:00","level":"WARN","msg":"Slow"}',
    { level: 'warning', message: 'Slow' },
  ],
  [
    '2025-03-04T10:00:00.250Z\tERROR\tsetup\tapp/main.go:9\tNo start\t{"error": "eof", "n": 1}',
    {
      encoding: 'zap-console',
      logger: 'setup',
      message: 'No start',
      error: 'eof',
      fields: { n: '1', caller: 'app/main.go:9' },
    },
  ],
  [
    '2025-03-04T10:00:00.250+0000\t\x1b[34mINFO\x1b[0m\tUp\t{"n": 1}',
    { level: 'info', logger: null, message: 'Up' },
  ],
  [
    '1.74108240025e+09   INFO    setup   Going up {"n": 1}',
    { logger: 'setup', message: 'Going up', fields: { n: '1' } },
  ],
  [
    'time="2025-03-04T10:00:00.25Z" level=warning msg="Too slow" error="a\\tb" n=1',
    { encoding: 'logfmt', level: 'warning', message: 'Too slow', error: 'a\tb', fields: { n: '1' } },
  ],
  [
    'ERRO[2025-03-04T10:00:00.25Z] No start     error=eof',
    { level: 'error', message: 'No start', error: 'eof' },
  ],
  ['time=2025-03-04T10:00:00.250Z level=DEBUG+2 msg=Up', { level: 'debug', message: 'Up' }],
  ['ts=2025-03-04T10:00:00.25Z caller=a.go:1 level=error err=eof', { message: '', error: 'eof' }],
  [
    '2025/03/04 10:00:00.250000 ERROR No start err="a b"',
    { encoding: 'go-log', level: 'error', message: 'No start', error: 'a b' },
  ],
  ['2025/03/04 10:00:00.250000 INFO Using n=1 for now', { message: 'Using n=1 for now', fields: {} }],
  ['2025/03/04 10:00:00.250000 main.go:9: HTTP is up', { level: null, message: 'HTTP is up' }],
  [
    JSON.stringify({ level: 'info', ts: TIME, msg: `E${KLOG} "Down" err="eof"\n` }),
    { encoding: 'json', level: 'error', message: 'Down', error: 'eof' },
  ],
  [`time=${TIME} level=info msg=${JSON.stringify('"Up" n="1"')}`, { message: 'Up', fields: { n: '1' } }],
];

describe('parseLogLine', () => {
  it.each(LINES)('reads %s', (line, expected) => {
    expect(parseLogLine(line, TIME)).toMatchObject({ time: TIME, ...expected });
  });

  it('reads a bracketed level', () => {
    expect(parseLogLine('[WARNING] plugin/cache: full', null)).toMatchObject({
      level: 'warning',
      logger: 'plugin/cache',
      message: 'full',
    });
  });

  it.each([
    '',
    '\t/src/main.go:9 +0x1d',
    'HOME=/root',
    '{"cut": ',
    '[1, 2]',
    '[main] up',
    'Error while starting',
    'I0304 soon',
  ])('takes "%s" for plain text', (line) => {
    expect(parseLogLine(line, TIME)).toMatchObject({ encoding: 'plain', level: null, message: line });
  });

  it.each([
    ['1231', '2026-01-01T00:00:00Z', '2025-12-31T10:00:00Z'],
    ['0101', '2025-12-31T23:00:00Z', '2026-01-01T10:00:00Z'],
  ])("puts klog's %s in the year nearest to %s", (day, reference, expected) => {
    expect(parseLogLine(`I${day} 10:00:00.000000 1 a.go:1] x`, Date.parse(reference)).time).toBe(
      Date.parse(expected),
    );
  });

  it('gives a klog line no time without a reference', () => {
    expect(parseLogLine(`I${KLOG} x`, null).time).toBeNull();
  });
});
