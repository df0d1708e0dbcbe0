// What a view says must not contradict the rest of it, or pass a guess for a quotation.
import { expect, test } from 'vitest';
import { parseMetrics } from '../frameworks/read/metrics';
import { rolloutFact } from '../testing/facts';
import { verdictOn } from '../testing/last-error';
import { electionStarted, goPanic, leaseAcquired, sourceStarted, workersStarted } from '../testing/lines';
import { FakeCluster } from '../testing/fake-cluster';
import { summarise } from '../view/summary';
import { visibleWaiters } from '../access/allow-list';
import { changesBetween } from '../rollout/changes';

const summaryOf = (fake: FakeCluster) =>
  summarise(fake.detail(), {
    kind: 'cluster',
    cluster: 'prod',
    at: fake.now,
    recording: false,
    stale: false,
  });

test.each([120, 900])('the full one of %i queues is found, and what was left out is said', (count) => {
  const fake = new FakeCluster({ settings: { queueLimits: [{ queue: null, limit: 1000 }] } });
  const pod = fake.pod().start().ready().log(sourceStarted('Pod'), workersStarted());
  const series = Array.from(
    { length: count },
    (_, index) => `workqueue_depth{name="q${index}"} ${index === count - 10 ? 90_000 : 0}\n`,
  );
  const reading = parseMetrics(series.join(''));
  if (reading) fake.observe({ type: 'metrics', controller: fake.key, run: pod.run, reading, route: 'proxy' });
  expect(fake.entry().warnings).toMatchObject([{ id: 'queue-near-limit', subject: `q${count - 10}` }]);
  expect(fake.detail().focus?.queues).toMatchObject({
    from: count > 250 ? 'its metrics, without 650 emptier queues' : 'its metrics',
  });
});

test.each([
  [
    'kopf._cogs.clients: Cannot connect to host billing.shop.svc:8080: Connection refused',
    'billing.shop.svc:8080',
  ],
  ['kubernetes client: dial tcp 10.1.2.3:5432: connect: connection refused', '10.1.2.3:5432'],
  ['read udp 10.244.1.5:40382->10.0.0.9:53: read: connection refused', 'reach 10.0.0.9:53'],
  [
    'Get "https://git.example/a": proxyconnect tcp: dial tcp 10.0.0.9:3128: connect: connection refused',
    'reach 10.0.0.9:3128',
  ],
])('names the server that did not answer in %s', (text, named) => {
  expect(verdictOn(text)).toEqual({ id: 'dependency-unreachable', told: expect.stringContaining(named) });
});

test('an event that the recorder combined reads like any other', () => {
  const fake = new FakeCluster();
  fake
    .pod()
    .event(
      'FailedMount',
      '(combined from similar events): MountVolume.SetUp failed for volume "tls" : secret "tls" not found',
    );
  expect(fake.wait(30).entry().headline).toBe('Volume tls cannot be mounted: secret "tls" not found');
});

test('a pod that is Ready counts as ready before its workload’s status says so', () => {
  const fake = new FakeCluster({ ready: 0 });
  fake.pod().start().ready();
  expect(fake.entry()).toMatchObject({ ready: 1, headline: expect.stringMatching(/^Ready/) });
});

test('new pods are not called standbys while one of them leads', () => {
  const fake = new FakeCluster({ desired: 2, updated: 2, rollout: rolloutFact({ total: 2 }) });
  fake.pod('a').start().ready().log(electionStarted, leaseAcquired, sourceStarted('Pod'));
  fake.pod('b').start().ready().log(electionStarted);
  fake.lease('a_1');
  expect(fake.detail().rollout?.caveats).toEqual([
    expect.stringMatching(/^No new pod has been seen to sync/),
  ]);
});

test('a crash loop that was scaled to 0 is not called healthy, and its failures are counted', () => {
  const fake = new FakeCluster({ desired: 0 });
  const pod = fake.pod().start().log(goPanic('boom')).exit(2);
  fake.wait(10);
  pod.start();
  fake.wait(1);
  pod.remove();
  expect(summaryOf(fake)).toMatch(
    /^\*\*UNKNOWN\*\*.*Scaled to 0 while it was failing[^]*0\/0 pods ready, 1 failed run/,
  );
});

test('the summary says when only old pods are ready', () => {
  const fake = new FakeCluster({ ready: 1, rollout: rolloutFact({ total: 2 }) });
  fake.pod('old').start().ready();
  fake.wait(60).pod('new', {}, { revision: 'r2' }).start().log(goPanic('boom')).exit(2);
  expect(summaryOf(fake)).toContain('1/1 pods ready, none of the new revision');
});

test('a changed value keeps its flag', () => {
  const [before, after] = ['2', 'many'].map((workers, number) => ({
    hash: workers,
    number,
    createdAt: null,
    fields: [{ container: 'manager', what: 'arguments', value: `/op --workers ${workers} --v 2` }],
  }));
  expect(changesBetween(before, after).value).toMatchObject([{ from: '--workers 2', to: '--workers many' }]);
});

test('evidence is labelled as the log’s only where it has a line there', () => {
  const fake = new FakeCluster();
  fake.pod().start().ready().log(sourceStarted('Pod'));
  const evidence = fake
    .wait(100)
    .entry()
    .warnings.flatMap((warning) => warning.evidence);
  expect(evidence.map(({ source }) => source)).toContain('inferred');
  expect(evidence.filter(({ source, line }) => source === 'log' && line === undefined)).toEqual([]);
});

test('a viewer of one namespace is not told how many pods wait in others', () => {
  const pods = ['db', 'shop'].map((namespace) => ({
    namespace,
    name: 'a',
    since: 0,
    until: null,
    warning: null,
  }));
  const answer = { type: 'waiting-pods', node: 'a', pods, total: 40, unavailable: null } as const;
  const namespaces = new Map([['db', 'logs' as const]]);
  expect(visibleWaiters({ ...answer, pods }, { everywhere: 'nothing', namespaces }).total).toBe(1);
  expect(visibleWaiters({ ...answer, pods }, { everywhere: 'pods', namespaces }).total).toBe(40);
});
