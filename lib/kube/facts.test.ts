import { expect, test } from 'vitest';
import { eventFact } from './event';
import { parseLeaseName } from './lease';
import { holderIsPod, ownsPod } from './ownership';
import { summarizePod } from './pod';
import { selectorQuery, selects } from './selector';
import { summarizeWorkload } from './workload';

const SECRET = 'password=hunter2-secret';

test('a pod keeps no secret from its arguments, environment or messages', () => {
  const terminated = { exitCode: 1, message: SECRET };
  const pod = summarizePod({
    spec: {
      containers: [{ name: 'c', args: ['--token', 'hunter2-secret'], env: [{ name: 'A', value: SECRET }] }],
    },
    status: {
      message: SECRET,
      conditions: [{ type: 'Ready', status: 'False', message: SECRET }],
      containerStatuses: [
        { name: 'c', image: '', imageID: '', ready: false, restartCount: 1, lastState: { terminated } },
      ],
    },
  });
  expect(pod.fact.containers[0]?.lastState?.message).toContain('password');
  expect(JSON.stringify(pod)).not.toContain('hunter2');
});

test('a pod gives its roles in order, the time that deletion was asked for, and no time for "never"', () => {
  const terminated = { exitCode: 128, startedAt: '1970-01-01T00:00:00Z' };
  const status = { name: 'setup', image: '', imageID: '', ready: false, restartCount: 0, containerID: 'id' };
  const { fact } = summarizePod({
    metadata: { deletionTimestamp: '2026-03-01T12:00:30Z', deletionGracePeriodSeconds: 30 },
    spec: {
      initContainers: [{ name: 'proxy', restartPolicy: 'Always' }, { name: 'setup' }],
      containers: [{ name: 'app', resources: { limits: { memory: '1Mi' } } }],
    },
    status: { initContainerStatuses: [{ ...status, state: { terminated } }] },
  });
  expect(fact.deletingSince).toBe(Date.parse('2026-03-01T12:00:00Z'));
  expect(fact.containers).toMatchObject([
    { role: 'sidecar', state: { kind: 'waiting' } },
    { role: 'init', state: { kind: 'terminated', runId: 'id', startedAt: null } },
    { role: 'main', memoryLimitBytes: 2 ** 20 },
  ]);
});

test("an event from the newer recorder has its series' count and times", () => {
  const fact = eventFact({
    metadata: {},
    involvedObject: { kind: 'Pod', fieldPath: 'spec.initContainers{setup}' },
    firstTimestamp: null,
    eventTime: '1970-01-01T00:00:01.500000Z',
    series: { count: 4, lastObservedTime: '1970-01-01T00:00:09.000000Z' },
  });
  expect(fact).toMatchObject({ about: { container: 'setup' }, count: 4, firstAt: 1500, lastAt: 9000 });
});

test('of two Deployments with one selector, only the owner has the pod', () => {
  const owner = { apiVersion: '', kind: 'ReplicaSet', name: 'api-canary-5d8f7', uid: '1', controller: true };
  const pod = summarizePod({
    metadata: { labels: { app: 'api', 'pod-template-hash': '5d8f7' }, ownerReferences: [owner] },
  });
  const spec = { selector: { matchLabels: { app: 'api' } }, template: {} };
  const owns = (name: string) => ownsPod(summarizeWorkload('Deployment', { metadata: { name }, spec }), pod);
  expect([owns('api-canary'), owns('api')]).toEqual([true, false]);
});

test('selector expressions match, and read as a query', () => {
  const matchExpressions = [
    { key: 'tier', operator: 'NotIn', values: ['web', 'db'] },
    { key: 'legacy', operator: 'DoesNotExist' },
  ];
  const selector = { matchLabels: { app: 'a' }, matchExpressions };
  expect(selectorQuery(selector)).toBe('app=a,tier notin (web,db),!legacy');
  expect(selects(selector, { app: 'a' })).toBe(true);
  expect(selects(selector, { app: 'a', tier: 'db' })).toBe(false);
});

test('a holder is a pod only up to the end of its name', () => {
  const { fact } = summarizePod({ metadata: { name: 'db-1' } });
  expect(['db-1', 'db-1_7f', 'db-10_7f'].map((holder) => holderIsPod(holder, fact))).toEqual([
    true,
    true,
    false,
  ]);
});

test('a lease name from a log must be a name', () => {
  expect(parseLeaseName('a.example', 'own')).toEqual({ namespace: 'own', name: 'a.example' });
  expect(parseLeaseName('../secrets', 'own')).toBeNull();
  expect(parseLeaseName('ns/a,b=c', 'own')).toBeNull();
});
