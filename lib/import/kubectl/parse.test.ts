import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { explain } from '../../explain/explain';
import { UnreadableInput } from '../saved';
import { parseKubectlOutput } from './parse';

const parse = (text: string) =>
  parseKubectlOutput(text.split('\n').map((text, index) => ({ number: index + 1, text })));
const causeOf = (text: string) =>
  explain([{ name: 'saved', logs: [], notes: [], objects: parse(text) }]).explanation.controllers[0]?.cause ??
  null;

const described = `Name:         dns-sync-7c9f6d8b4-x2k9q
Namespace:    edge
Node:         n1/10.0.0.4
Start Time:   Mon, 02 Mar 2026 10:00:00 +0000
Status:       Pending
Controlled By:  ReplicaSet/dns-sync-7c9f6d8b4
Init Containers:
  seed:
    Image:          example.org/seed:2
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       OOMKilled
      Exit Code:    137
      Started:      Mon, 02 Mar 2026 10:02:00 +0000
      Finished:     Mon, 02 Mar 2026 10:02:09 +0000
    Ready:          False
    Restart Count:  3
    Limits:
      memory:  96Mi
    Requests:
      memory:  16Mi
Containers:
  sync:
    Image:          example.org/sync:2
    State:          Waiting
      Reason:       PodInitializing
    Liveness:       http-get http://:9000/live delay=5s timeout=2s period=7s #success=1 #failure=4
Events:
  Type    Reason     Age  From               Message
  ----    ------     ---  ----               -------
  Normal  Scheduled  3m   default-scheduler  Successfully assigned edge/dns-sync-7c9f6d8b4-x2k9q to n1`;

const pod = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'gc-0', namespace: 'ops' },
  spec: { containers: [{ name: 'gc', image: 'example.org/gc:9' }] },
  status: {
    containerStatuses: [
      {
        image: 'example.org/gc:9',
        name: 'gc',
        restartCount: 0,
        state: { waiting: { message: 'configmap "gc-env" not found', reason: 'CreateContainerConfigError' } },
      },
    ],
    phase: 'Pending',
  },
};
const json = JSON.stringify(pod, null, 4);
const mount = 'MountVolume.SetUp failed for volume "keys" : secret "gc-keys" not found';

test('describe gives the facts of a live pod, and the present from an age', () => {
  const objects = parse(described);
  expect(objects?.pods[0]?.owner).toEqual({ kind: 'Deployment', name: 'dns-sync' });
  expect(objects?.pods[0]?.pod.containers).toMatchObject([
    { name: 'seed', role: 'init', restartCount: 3, memoryLimitBytes: 96 * 2 ** 20 },
    { name: 'sync', probes: { liveness: { http: { port: 9000, path: '/live' }, periodMs: 7000 } } },
  ]);
  expect(objects?.capturedAt).toBe(Date.UTC(2026, 2, 2, 10, 3));
  expect(objects?.consumed.size).toBe(described.split('\n').length);
  expect(objects?.lineOf('Container seed exited with code 137 (OOMKilled)')).toBe(13);
});

test.each([
  ['whole', described],
  ['indented', described.replace(/^/gm, '    ')],
  ['flattened', described.replace(/^ +/gm, '').replace(/ +/g, ' ')],
  ['with tabs', described.replace(/ {2,}/g, '\t')],
  ['cut at both ends', described.split('\n').slice(12, 20).join('\n')],
])('describe, %s', (_, text) => {
  expect(causeOf(text)?.summary).toContain('ran out of memory at its limit of 96Mi');
});

test('several described pods stay apart', () => {
  const pods = parse(`${described}\n\n\n${described.replaceAll('x2k9q', 'b7t4w')}`)?.pods;
  expect(pods?.map(({ pod }) => pod.containers.length)).toEqual([2, 2]);
});

test.each([
  ['YAML', stringify(pod)],
  ['JSON', json],
  ['compact JSON', JSON.stringify(pod)],
  [
    'a List with a Secret',
    stringify({ apiVersion: 'v1', kind: 'List', items: [{ kind: 'Secret', data: {} }, pod] }),
  ],
  ['YAML cut at its start', stringify(pod).split('\n').slice(-8).join('\n')],
  ['JSON cut at both ends', json.split('\n').slice(-14, -6).join('\n')],
])('an object as %s', (_, text) => {
  expect(causeOf(text)).toMatchObject({ id: 'config-missing', subject: 'ConfigMap gc-env' });
});

test.each([
  `2m   Warning   FailedMount   pod/gc-0   ${mount}`,
  `ops   2m (x4 over 9m)   Warning   FailedMount   Pod/gc-0   ${mount}`,
  `2m   Warning   FailedMount   pod/gc-0     kubelet, n1   ${mount}   9m   4   gc-0.17a0b1c2d3e4f5a6`,
  `2m   9m   4   gc-0.17a0b1c2d3e4f5a6   Pod   Warning   FailedMount   kubelet, n1   ${mount}`,
  `9m\t2m\t4\t{kubelet n1}\t\tWarning\tFailedMount\t${mount}`,
  `FailedMount  ?4s (x2 over 7m)  kubelet  ${mount}`,
  `2026-03-02T10:00:00Z   FailedMount   ${mount}`,
  `${mount}   FailedMount   Warning`,
  `Warning  FailedMount  2m  kubelet  ${mount.replace('secret ', 'secret\n')}`,
])('an event row: %s', (text) => {
  expect(parse(text)?.events).toMatchObject([{ reason: 'FailedMount', type: 'Warning', message: mount }]);
  expect(causeOf(text)?.id).toBe('mount-failed');
});

test('a start after the warnings is sound, in whatever order the rows come', () => {
  const rows = [
    '1m  Normal  Started  pod/gc-0  Started container gc',
    `2m  Warning  FailedMount  pod/gc-0  ${mount}`,
  ];
  expect(causeOf(rows.join('\n'))).toBeNull();
});

test('a Killing event implies a run that ended', () => {
  const row = '9s  Normal  Killing  pod/gc-0  Container gc failed startup probe, will be restarted';
  expect(causeOf(row)?.summary).toBe('The startup probe killed container gc');
});

test('a described Deployment and its ReplicaSet’s event make one cause', () => {
  const text = `Name:  gc
Namespace:  ops
Replicas:  2 desired | 0 updated | 0 total | 0 available | 2 unavailable
Conditions:
  ReplicaFailure   True    FailedCreate
5s  Warning  FailedCreate  replicaset/gc-5d8f7c6b9  Error creating: pods "gc-5d8f7c6b9-" is forbidden: exceeded quota: small`;
  expect(parse(text)?.workloads).toMatchObject([{ kind: 'Deployment', name: 'gc', desired: 2 }]);
  expect(causeOf(text)?.subject).toBe('quota small');
});

test.each([
  ['gc-0   0/1   ImagePullBackOff   0   4m', 'image-pull'],
  ['gc-0   0/1   OOMKilled   2   4m\ngc-0   0/1   CrashLoopBackOff   2 (9s ago)   4m', 'oom-killed'],
  ['gc-0   0/1   Evicted   0   4m', 'pod-rejected'],
  ['gc-0   1/1   Running   0   4m', undefined],
])('a table of pods: %s', (rows, id) => {
  expect(causeOf(`NAME   READY   STATUS   RESTARTS   AGE\n${rows}`)?.id).toBe(id);
});

const logLines = [
  `I0302 10:00:00.000000 1 event.go:1] Event(v1.ObjectReference{Kind:"Pod"}): type: 'Warning' reason: 'FailedMount' ${mount}`,
  '{"level":"info","msg":"saw","object":{"apiVersion":"v1","kind":"Pod"}}',
  '2026-03-02T10:00:00Z Warning Failed to reach the broker',
  '2026-03-02T10:00:00Z Started server',
  'Reason: Forbidden',
];

test.each(logLines)('a log is left alone: %s', (line) => {
  expect(parse(line)).toBeNull();
});

test('a log below kubectl’s output is not consumed', () => {
  expect(parse([described, ...logLines].join('\n'))?.consumed.size).toBe(described.split('\n').length);
});

test('deep nesting and runaway aliases are refused', () => {
  expect(() => parse(`{"apiVersion":${'['.repeat(500)}`)).toThrow(UnreadableInput);
  const levels = [1, 2, 3, 4].map((level) => `  a${level}: &a${level} [${`*a${level - 1}, `.repeat(9)}]`);
  expect(() => parse(['apiVersion: v1', 'data:', '  a0: &a0 [x]', ...levels].join('\n'))).toThrow(
    UnreadableInput,
  );
});

test('no text crashes it', () => {
  const known = [described, json, stringify(pod), `2m Warning FailedMount pod/a ${mount}`].map((text) =>
    text.split('\n'),
  );
  const damaged = fc
    .tuple(
      fc.constantFrom(...known),
      fc.array(fc.tuple(fc.nat(40), fc.nat(40), fc.string()), { maxLength: 5 }),
      fc.nat(30),
    )
    .map(([lines, edits, cut]) =>
      lines
        .map((line, index) =>
          edits.reduce((text, [at, keep, tail]) => (at === index ? text.slice(0, keep) + tail : text), line),
        )
        .slice(cut % lines.length),
    );
  const shuffled = fc.array(fc.oneof(fc.constantFrom(...known.flat()), fc.string()), { maxLength: 40 });
  fc.assert(
    fc.property(fc.oneof(damaged, shuffled), (lines) => {
      expect(() => causeOf(lines.join('\n'))).not.toThrow();
    }),
    { seed: 7, numRuns: 250 },
  );
});
