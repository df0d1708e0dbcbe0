import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { goPanic, info, managerStopping, sourceStarted, workersStarted } from '../testing/lines';
import { klog } from '../testing/saved-log';
import { explain } from '../explain/explain';
import { readSavedFile } from './text/read-file';

const time = (seconds: number) => new Date(Date.UTC(2026, 2, 14, 3) + seconds * 1000).toISOString();
const running = (from: number) => ({ running: { startedAt: time(from) } });
const backOff = { waiting: { reason: 'CrashLoopBackOff' } };
const ended = (from: number, to: number, exitCode: number) => ({
  terminated: { containerID: 'a', reason: 'Error', exitCode, startedAt: time(from), finishedAt: time(to) },
});
const logAt = (seconds: number, ...texts: string[]) =>
  texts.flatMap((text) => text.split('\n')).map((line) => `${time(seconds)} ${line}`);

async function explained(status: object, log: string[], events: object[] = []) {
  const livenessProbe = { httpGet: { path: '/healthz', port: 8081 }, periodSeconds: 3, failureThreshold: 3 };
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'db-0', namespace: 'db', uid: 'u' },
    spec: { containers: [{ name: 'db', image: 'db', livenessProbe }] },
    status: {
      phase: 'Running',
      containerStatuses: [{ name: 'db', containerID: 'b', ready: false, restartCount: 3, ...status }],
    },
  };
  const texts = {
    'pod.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [pod, ...events] }),
    'db.log': log.join('\n'),
  };
  const files = await Promise.all(
    Object.entries(texts).map(([name, text]) => readSavedFile(name, Readable.from([Buffer.from(text)]))),
  );
  const { controllers, notes } = explain(files).explanation;
  expect(controllers).toHaveLength(1);
  return { cause: controllers[0]?.cause?.id ?? 'none', sync: controllers[0]?.sync.value, notes };
}

const panic = goPanic('assignment to entry in nil map');
const portTaken = klog('E', 'listen tcp :8443: bind: address already in use');

const killing = {
  apiVersion: 'v1',
  kind: 'Event',
  metadata: { name: 'e', namespace: 'db' },
  involvedObject: { kind: 'Pod', name: 'db-0', uid: 'u', fieldPath: 'spec.containers{db}' },
  type: 'Normal',
  reason: 'Killing',
  message: 'Container db failed liveness probe, will be restarted',
  count: 1,
  firstTimestamp: time(69),
  lastTimestamp: time(69),
};

describe('a status that still says Running', () => {
  test.each([
    ['in a crash loop', { lastState: ended(0, 0, 2) }],
    ['in its first run', { restartCount: 0 }],
    ['while Ready', { restartCount: 0, ready: true }],
  ])('yields to a panic in the log: %s', async (_, status) => {
    expect(await explained({ state: running(10), ...status }, logAt(12, panic))).toMatchObject({
      cause: 'panic',
      notes: [],
    });
  });

  const ready = { state: running(10), restartCount: 0, ready: true };
  const unready = { ...ready, ready: false };
  const gaveUp = 'unable to start controller for reports';

  test.each([
    ['the log is of an earlier pod', ready, logAt(-60, panic)],
    ['the log has no dates', ready, panic.split('\n')],
    ['the log may be in another time zone', ready, logAt(7200, panic)],
    ['the process logged on', ready, [...logAt(12, panic), ...logAt(40, klog('I', 'Saw an object'))]],
    ['the process went on working', ready, logAt(12, panic, klog('I', 'Reconciled'))],
    [
      'the panic was only observed',
      ready,
      logAt(12, klog('E', 'Observed a panic: x'), panic.replace(/.*\n/, '')),
    ],
    ['the process can do without', unready, logAt(12, klog('E', `${gaveUp}, continuing without it`))],
  ])('stands when %s', async (_, status, log) => {
    expect((await explained(status, log)).cause).toBe('none');
  });

  test('stands when it is later than the log', async () => {
    const later = { ...killing, reason: 'Noted', message: 'Noted', lastTimestamp: time(300) };
    expect((await explained(ready, logAt(12, panic), [later])).cause).toBe('none');
  });

  test('stands when a Ready process has only logged an error', async () => {
    const log = logAt(12, klog('E', 'problem running manager: boom'));
    expect((await explained({ state: running(10), restartCount: 0, ready: true }, log)).cause).toBe('none');
  });
});

describe('a log from another run of the loop', () => {
  const status = { state: backOff, lastState: ended(60, 69, 2) };
  const note = expect.stringContaining('db.log is not from the pod’s last run');

  test.each([
    ['earlier', 20, [note]],
    ['the same', 69, []],

    ['later', 120, [note]],
  ])('gives its last words, and a note: %s', async (_, at, notes) => {
    expect(await explained(status, logAt(at, portTaken))).toMatchObject({ cause: 'port-in-use', notes });
  });

  test.each([
    ['an earlier run', [51, 55, 59], 'probe-killed'],
    ['one that ended in the second of the restart', [51, 55, 60.2], 'probe-killed'],
    ['a later run', [460, 464, 468], 'probe-killed'],
    ['another time zone', [7260, 7264, 7268], 'probe-killed'],
    ['this run', [60.2, 61], 'startup-hang'],
  ])('shows a silence only if it is this run’s: %s', async (_, times, cause) => {
    const log = times.flatMap((at) => logAt(at, klog('I', 'Loaded a segment')));
    expect((await explained(status, log, [killing])).cause).toBe(cause);
  });
});

test('workers count again once a log shows the next start', async () => {
  const status = { state: running(0), restartCount: 0, ready: true };
  const cancelled = logAt(5, sourceStarted('Job'), managerStopping, workersStarted());
  expect((await explained(status, cancelled)).sync?.pending).toMatchObject([{ source: 'Job' }]);
  const next = logAt(9, sourceStarted('Job'), workersStarted());
  expect((await explained(status, [...cancelled, ...next])).sync?.pending).toEqual([]);
});

test('a manager that has stopped does not hide the workers of another', async () => {
  const stopped = info('Wait completed, proceeding to shutdown the manager');
  const log = logAt(5, sourceStarted('Job'), managerStopping, stopped, workersStarted());
  expect((await explained({ state: running(0), restartCount: 0, ready: true }, log)).sync?.pending).toEqual(
    [],
  );
});

test('a line logged just before the start was stamped is of the same run', async () => {
  const status = { state: backOff, lastState: ended(60, 60, 1) };
  expect(await explained(status, logAt(59.97, portTaken))).toMatchObject({ cause: 'port-in-use', notes: [] });
});
