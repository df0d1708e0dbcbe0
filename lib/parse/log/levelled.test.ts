import { expect, test } from 'vitest';
import { parseLogLine } from './line';

test.each([
  ['logback', '10:15:30.120 [main] ERROR c.e.shelf.Main - no shelf', 'error'],
  ['log4j', '2026-03-14 10:15:30 WARN  Shelver:88 - no shelf', 'warning'],
  ['slf4j-simple', '[main] ERROR com.example.Main - no shelf', 'error'],
  ['JUL', 'SEVERE: no shelf', 'error'],
  ['Quarkus', '2026-03-14 10:15:30,120 ERROR [io.qua.run.Application] (main) no shelf', 'error'],
  [
    'Spring',
    '2026-03-14T10:15:30.120Z ERROR 1 --- [shelf] [           main] o.s.boot.SpringApplication   : no shelf',
    'error',
  ],
  ['Python', '2026-03-14 10:15:30,120 - shelf.main - CRITICAL - no shelf', 'fatal'],
  [
    'Python in JSON',
    '{"asctime": "2026-03-14 10:15:30,120", "levelname": "ERROR", "message": "no shelf"}',
    'error',
  ],
  ['kopf', '[2026-03-14 10:15:30,120] kopf.objects         [WARNING ] no shelf', 'warning'],
  ['env_logger', '[2026-03-14T10:15:30Z ERROR shelf::run] no shelf', 'error'],
  ['tracing', '2026-03-14T10:15:30.120000Z  WARN shelf::run: no shelf', 'warning'],
  ['tracing in JSON', '{"level":"ERROR","fields":{"message":"no shelf"},"target":"shelf"}', 'error'],
  ['pino', '{"level":60,"time":1773483330120,"msg":"no shelf"}', 'fatal'],
  ['winston', '2026-03-14T10:15:30.120Z [shelf] error: no shelf', 'error'],
  ['JSON cut short', '{"level":"error","n":3,"msg":"no shelf","stacktrace":"main.ma', 'error'],
])('it reads %s', (_, line, level) => {
  expect(parseLogLine(line, null)).toMatchObject({ level, message: 'no shelf' });
});

test.each([
  'panic: no shelf',
  'Error: no shelf',
  'the ERROR count is 0',
  '2026/03/14 10:15:30 there was an error: none',
])('it finds no level in "%s"', (line) => {
  expect(parseLogLine(line, null).level).toBeNull();
});

test('an error object gives its class, message, code and cause', () => {
  const err = {
    type: 'FetchError',
    message: 'fetch failed',
    stack: 'x',
    cause: { message: 'no route', code: 'EHOSTUNREACH' },
  };
  expect(parseLogLine(JSON.stringify({ level: 50, msg: 'boot', err }), null).error).toBe(
    'FetchError: fetch failed: no route: EHOSTUNREACH',
  );
});
