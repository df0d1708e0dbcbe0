import fc from 'fast-check';
import { expect, it } from 'vitest';
import { BlockReader } from '../../parse/log/block';
import { parseLogLine } from '../../parse/log/line';
import { readMilestone } from './milestones';
import { isRoutine } from './routine';

type Pairs = [string, string][];

const json = (msg: string, pairs: Pairs) =>
  JSON.stringify({ level: 'info', ts: 1773457200.5, msg }).slice(0, -1) +
  `${pairs.map((pair) => `,${pair.map((part) => JSON.stringify(part)).join(':')}`).join('')}}`;
const klog = (msg: string, pairs: Pairs) =>
  `I0314 03:00:00.000000       1 main.go:7] ${JSON.stringify(msg)}` +
  pairs.map(([key, value]) => ` ${key}=${JSON.stringify(value)}`).join('');
const quotedIfNeeded = (text: string) => (/^\w+$/.test(text) ? text : JSON.stringify(text));
const logfmt = (msg: string, pairs: Pairs) =>
  [['time', '2026-03-14T03:00:00Z'], ['level', 'INFO'], ['msg', msg], ...pairs]
    .map(([key, value]) => `${key}=${quotedIfNeeded(value!)}`)
    .join(' ');

const messages = fc.constantFrom(
  ...['Reconciling', 'Waiting for the rollout', 'Retrying a failed job', 'Starting workers', 'usage: x'],
  ...['Caches are synced', 'leader election lost', 'Caused by: x', 'Stopping workers', 'Failed to watch'],
  ...['E0314 03:00:00.000000 1 a.go:1] no', '"Gave up" err="no"', '  Successfully acquired lease'],
);
const keys = fc.constantFrom(
  ...['name', 'type', 'error', 'err', 'Error', 'error.message', 'level', 'msg', 'fields'],
  ...['exception', 'exc_info', 'stack_trace', 'thrown'],
);
const values = fc.constantFrom('a', '*v1.Pod', 'error', 'TypeError: x', 'Starting workers', '{"error":"no"}');

it.each([json, klog, logfmt])('passes over no line that parsing shows to matter', (write) => {
  const property = fc.property(messages, fc.array(fc.tuple(keys, values), { maxLength: 2 }), (msg, pairs) => {
    const line = write(msg, pairs);
    const record = parseLogLine(line, 0);
    const matters = readMilestone(record) !== null || new BlockReader().read(record)?.kind !== 'routine';
    if (matters) expect(isRoutine(line), line).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it.each([json, klog, logfmt])('passes over an informing line, whatever words its fields hold', (write) => {
  expect(isRoutine(write('Waiting for the rollout', [['name', 'leader-failover']]))).toBe(true);
});
