import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isApplicationFrame } from '../frameworks/read/frames';
import { parseGoDuration } from './duration';
import { flagValue } from './flags';
import { findGoPanic } from './go-panic';
import { parseGoroutines, shortFunction } from './go-stack';
import { shortKind } from './log/kind-name';
import { parseLogLine } from './log/line';
import { readMilestone } from '../frameworks/read/milestones';
import { readableLine } from './log/readable';
import { parseMetrics } from '../frameworks/read/metrics';
import { parseQuantity } from './quantity';
import { parseCheckReason, parsePendingInformers, parseReadyz } from './readyz';
import { createLineRedactor, redactArgs } from './redact';
import { parseSettings } from './settings';

/** Random text alone would never get past a parser's first check. */
const FRAGMENTS = [
  ...[
    'I0304 10:00:00.000000 1 a.go:1] ',
    'E1399 99:00:00 1 a.go:1] ',
    '2025-03-04T10:00:00Z\tINFO\t',
    '2025/03/04 10:00:00 INFO ',
  ],
  ...[
    'level=',
    'msg=',
    '{"msg":',
    '__proto__',
    'constructor',
    'Starting EventSource',
    'Failed to watch',
    '*v1.Pod',
    'token',
  ],
  ...[
    'panic: ',
    'goroutine 1 [running]:',
    '1 @ 0x1',
    'main.f()',
    '[-]a failed',
    'workqueue_depth{name=',
    '1e999',
  ],
  ...'"\\{}[]=:, \t\n',
];
const text = fc
  .array(
    fc.oneof(
      { arbitrary: fc.constantFrom(...FRAGMENTS), weight: 5 },
      fc.string({ unit: 'binary', maxLength: 5 }),
    ),
  )
  .map((parts) => parts.join(''));

const PARSERS: Record<string, (text: string) => unknown> = {
  'log lines': (line) =>
    [null, 0, NaN]
      .map((time) => parseLogLine(line, time))
      .map((record) => [readableLine(record), readMilestone(record)]),
  redaction: (input) => [input.split('\n').map(createLineRedactor()), redactArgs(input.split(' '))],
  stacks: (input) => [parseGoroutines(input.split('\n')), findGoPanic(input.split('\n'))],
  names: (name) => [shortKind(name), shortFunction(name), isApplicationFrame({ function: name })],
  probes: (body) => [parseReadyz('/', 500, body), parseCheckReason(500, body), parsePendingInformers(body)],
  metrics: (input) => parseMetrics(input, [{ depth: 'token', capacity: null }]),
  values: (value) => [parseGoDuration(value), parseQuantity(value), flagValue(value.split(' '), ['token'])],
  settings: (value) =>
    parseSettings({ 'whyz/readyz': value, 'whyz/queue-limit': value, [`whyz/${value}`]: value }),
};

it.each(Object.entries(PARSERS))('no input makes the parsers of %s throw', (_, parse) => {
  fc.assert(
    fc.property(text, (input) => {
      expect(() => parse(input)).not.toThrow();
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('survives JSON that is nested deeper than the call stack', () => {
  const line = `{"msg":"deep","a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  expect(parseLogLine(line, null).message).toContain('deep');
});
