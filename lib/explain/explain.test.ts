import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { klog } from '../testing/saved-log';
import { explain } from './explain';
import { readSavedFile } from '../import/text/read-file';

async function entryOf(text: string, firstWork?: string) {
  const file = await readSavedFile('saved', Readable.from([Buffer.from(text)]));
  return explain([file], { firstWork }).explanation.controllers[0];
}

const refusal = 'Error from server (BadRequest): container "app" in pod "db-0" is waiting to start:';
const nodeKill = (process: string) =>
  `9s  Warning  SystemOOM  node/a  System OOM encountered, victim process: ${process}, pid: 7
2s  Warning  BackOff  pod/db-0  Back-off restarting failed container`;

test.each([
  [
    '| Normal | Killing | 2m | kubelet | Container db failed startup probe, will be restarted |',
    'probe-killed',
  ],
  ['| Normal | Started | 2m | kubelet | Started container db |', undefined],
  ['reason: FailedMount\nmessage: MountVolume.SetUp failed for volume "a"', 'mount-failed'],
  ['- reason: Killing\n  type: Normal\n  message: Stopping container db', undefined],
  [`message: 'pods "db-1" is forbidden: exceeded quota: small'`, 'pod-rejected'],
  ['message: secret "pw" not found\nreason: CreateContainerConfigError', 'config-missing'],
  ['{"waiting":{"message":"no such tag","reason":"ErrImagePull"}}', 'image-pull'],
  ['[{"name":"db",\n  "lastState":{"terminated":{"exitCode":137,"reason":"OOMKilled"}}}]', 'oom-killed'],
  ['{"name":"db","level":"info","msg":"saw a pod","reason":"OOMKilled"}', undefined],
  ['{"message":"saw a pod end","reason":"OOMKilled","pod":"web-1"}', undefined],
  [`${refusal} trying and failing to pull image`, 'image-pull'],
  [`${refusal} ContainerCreating`, undefined],
  [`${refusal} PodInitializing`, undefined],
  ['status:\n  phase: Failed\n  reason: UnexpectedAdmissionError', 'pod-rejected'],
  ['conditions:\n- message: no node fits\n  reason: Unschedulable', 'unschedulable'],
  ['Container db failed startup probe, will be restarted', 'probe-killed'],
  [nodeKill('db'), 'oom-killed'],
  [nodeKill('chrome'), 'unknown'],
  [nodeKill('db-backup'), 'unknown'],
])('%s', async (text, id) => {
  expect((await entryOf(text))?.cause?.id).toBe(id);
});

test('a row of a table names its pod for want of a container', async () => {
  expect((await entryOf('db-0   0/1   ErrImagePull   0   4m'))?.cause?.subject).toBe('db-0');
});

const tail = [klog('I', 'starting'), klog('F', 'listen tcp :8443: bind: address already in use')];

test.each([
  `    Last State:  Terminated\n      Reason:  Error\n      Message:  ${tail.join('\n')}\n\n      Exit Code:    1`,
  `lastState:\n  terminated:\n    message: "${tail[0]}\\n\n      ${tail[1]}"\n    exitCode: 1`,
])('a termination message is read as the log: %s', async (text) => {
  const cause = (await entryOf(text))?.cause;
  expect(cause?.id).toBe('port-in-use');
  expect(cause?.evidence[0]).toMatchObject({ file: 'saved', line: 4 });
});

test('ages give the evidence no dates', async () => {
  const entry = await entryOf('Normal  Killing  3m  kubelet  Container db failed liveness probe');
  expect(entry?.cause?.evidence.map(({ at }) => at)).toEqual([undefined, undefined]);
});

test('a first-work pattern shows an idle start', async () => {
  const log = [
    `2026-03-14T03:00:00Z ${klog('I', 'Waiting for caches to sync for net')}`,
    `2026-03-14T03:00:01Z ${klog('I', 'Caches are synced for net')}`,
    `2026-03-14T03:00:40Z ${klog('I', 'Handled one')}`,
  ].join('\n');
  expect((await entryOf(log))?.warnings).toEqual([]);
  expect((await entryOf(log, 'Handled'))?.warnings).toMatchObject([{ id: 'idle-after-sync' }]);
});

test.each([
  ['alone', 'I0229 10:00:42.000000       1 main.go:9] loaded'],
  ['beside dated lines', '{"level":"info","ts":"2024-02-29T10:00:42Z","msg":"loaded"}'],
])('klog lines, which have no year, give a timeline: %s', async (_, later) => {
  const entry = await entryOf(`I0229 10:00:00.000000       1 main.go:1] loading\n${later}`);
  expect(entry?.longestGap).toMatchObject({ ms: 42_000, from: { line: 1 }, to: { line: 2 } });
});

test('an undated log explains the run that has just ended, not the one before', async () => {
  const ended = (containerID: string) => ({ terminated: { exitCode: 2, reason: 'Error', containerID } });
  const status = { name: 'db', ready: false, restartCount: 1, state: ended('b'), lastState: ended('a') };
  const pod = {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'db-0', namespace: 'db' },
    spec: { containers: [{ name: 'db', image: 'db' }] },
    status: { phase: 'Running', containerStatuses: [status] },
  };
  const texts = [JSON.stringify(pod), 'flag provided but not defined: -shard\n'];
  const files = await Promise.all(
    texts.map((text, index) => readSavedFile(`${index}`, Readable.from([Buffer.from(text)]))),
  );
  expect(explain(files, {}).explanation.controllers).toMatchObject([{ cause: { id: 'bad-config' } }]);
});
