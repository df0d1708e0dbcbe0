import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventFact } from '../../lib/kube/event';
import { leaseFact } from '../../lib/kube/lease';
import { nodeFact } from '../../lib/kube/node';
import { summarizePod } from '../../lib/kube/pod';
import { summarizeWorkload } from '../../lib/kube/workload';
import type { Observation, ObservationOf } from '../../lib/observations/observation';
import { parseGoroutines } from '../../lib/parse/go-stack';
import { crashed, KEY, named, NOW, operatorDeployment, operatorPod } from '../collect/testing/objects';
import { readRecording } from './read';
import { writeRecording } from './write';

const controller = KEY;
const about = { controller, run: { podUid: 'p', container: 'manager', id: 'a' } };
const dump = [
  'goroutine 7 [chan send, 2 minutes]:',
  'main.feed()',
  '\t/src/main.go:9 +0x1',
  'created by main.main',
];
const remedy = { text: 'Do this.', command: 'true', snippet: 'a: b' };

/** Fails to compile when a type is missing. */
const samples: { [Type in Observation['type']]: Omit<ObservationOf<Type>, 'type' | 'at'> } = {
  connected: { cluster: 'test' },
  disconnected: { cluster: 'test', reason: 'Gone.' },
  surveyed: { workloadsSeen: 1 },
  'blind-spot': {
    spot: { id: 'x', namespace: null, resource: 'pods', problem: 'No.', hides: 'All.', remedy },
  },
  'blind-spot-cleared': { id: 'x' },
  workload: {
    workload: { ...summarizeWorkload('Deployment', operatorDeployment()).fact, pickedBecause: [] },
  },
  'workload-gone': { controller },
  pod: { controller, pod: summarizePod(operatorPod(crashed('a', -9, -1))).fact },
  'pod-gone': { controller, podUid: 'p' },
  event: { controller, event: eventFact({ metadata: named('e'), involvedObject: {} }) },
  lease: { controller, lease: leaseFact({ metadata: named('lock') }) },
  revisions: {
    controller,
    revisions: [
      {
        hash: 'a',
        number: 2,
        createdAt: NOW,
        fields: [{ container: 'manager', what: 'env A', value: 'set', digest: '0f' }],
      },
    ],
  },
  webhooks: {
    controller,
    webhooks: [
      {
        kind: 'MutatingWebhookConfiguration',
        configuration: 'c',
        name: 'w',
        writes: ['create of pods'],
        narrowed: true,
      },
    ],
  },
  node: { node: nodeFact({ metadata: named('node-1') }) },
  log: { ...about, lines: [{ number: 1, at: NOW, text: 'up' }], afterGap: false, caughtUp: true },
  readyz: { ...about, route: 'proxy', reading: { path: '/', status: 200, ok: true, checks: [], body: null } },
  metrics: { ...about, route: 'proxy', reading: { queues: [], loops: [], leader: true, residentBytes: 1 } },
  'signal-lost': { ...about, signal: 'pprof', why: 'No port.', remedy },
  stacks: { ...about, goroutines: parseGoroutines(dump), total: 1 },
  'object-count': { controller, source: 'Pod', count: 3, unavailable: null },
  permission: {
    controller,
    denial: { user: 'me', verb: 'get', resource: 'pods', group: '', namespace: null },
    allowed: true,
    grantedBy: { binding: 'ClusterRoleBinding x', createdAt: NOW },
    unavailable: null,
  },
  'waiting-pods': {
    controller,
    node: 'node-1',
    pods: [
      {
        namespace: 'db',
        name: 'web',
        since: NOW,
        until: null,
        warning: { reason: 'R', message: 'M', count: 2 },
      },
    ],
    total: 1,
    unavailable: null,
  },
};

test('every type of observation survives writing and reading', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-schema-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'all.whyz');
  const observations = Object.entries(samples).map(
    ([type, rest]) => ({ type, at: NOW, ...rest }) as Observation,
  );
  const header = { cluster: 'test', startsAt: NOW, opensAt: NOW, endsAt: NOW + 1 };
  await writeRecording(path, { header, observations });
  expect((await readRecording(path)).observations).toEqual(observations);
});
