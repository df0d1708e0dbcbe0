import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PodUnreachable } from '../../reach/errors';
import { MetricsToken, type TokenSource } from './metrics-token';
import { Bench } from '../../collect/testing/bench';
import { named, operatorDeployment, operatorPod, running } from '../../collect/testing/objects';

const PROBED = { readinessProbe: { httpGet: { path: '/readyz', port: 8081 } }, args: ['--metrics-addr=0'] };
const METRICS = { status: 200, body: '# TYPE workqueue_depth gauge\nworkqueue_depth{name="pods"} 7\n' };

function withContainer(container: Parameters<typeof operatorPod>[1]) {
  const bench = new Bench();
  bench.cluster.put('deployments', operatorDeployment());
  bench.cluster.put('pods', operatorPod(running('a', -10), container));
  return bench;
}

function tokenFile(token: string) {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-token-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'token'), `${token}\n`);
  return join(folder, 'token');
}

function tokenFrom(source: TokenSource, reviewer = 'system:serviceaccount:db:default') {
  let issued = 0;
  return new MetricsToken(source, {
    may: ({ user }) => Promise.resolve(user === reviewer),
    issue: (_, lifeSeconds) => Promise.resolve(`${++issued} for ${lifeSeconds} s`),
  });
}

test('each failing check is asked for its reason, unless its name leads elsewhere', async () => {
  const bench = withContainer(PROBED);
  const list = '[+]ping ok\n[-]db failed: reason withheld\n[-]../quit failed: reason withheld\n';
  bench.answer = ({ endpoint }) => ({
    status: 500,
    body: endpoint.path === '/readyz/db' ? 'internal server error: no route, password=hunter2-secret' : list,
  });
  await bench.start();
  expect(bench.podRequests.map(({ endpoint }) => endpoint.path)).toEqual(['/readyz?verbose', '/readyz/db']);
  const reason = bench.seen.of('readyz')[0]?.reading.checks[1]?.reason;
  expect(reason).toMatch(/^no route/);
  expect(reason).not.toContain('hunter2');
});

test.each([
  ['urgent', 31],
  ['active', 11],
  ['steady', 2],
] as const)('a refused /readyz is lost on each poll: %s makes %i in 30 s', async (attention, polls) => {
  const bench = withContainer(PROBED);
  bench.attention = attention;
  bench.answer = () => Promise.reject(new PodUnreachable('refused', 'Refused.'));
  await bench.start();
  await bench.pass(30);
  expect(bench.seen.lost('readyz')).toHaveLength(polls);
  expect(bench.seen.lost('metrics')).toHaveLength(1);
});

test('a change of readiness is polled at once', async () => {
  const bench = withContainer(PROBED);
  bench.attention = 'steady';
  await bench.start();
  bench.cluster.put('pods', operatorPod({ ...running('a', -10), ready: true }, PROBED));
  await bench.pass(0.25);
  expect(bench.seen.of('readyz')).toHaveLength(2);
});

test("where /readyz does not exist, the liveness probe's own path stands in", async () => {
  const bench = withContainer({ livenessProbe: { httpGet: { path: '/live', port: 9000 } } });
  bench.answer = ({ endpoint }) => ({ status: endpoint.path.startsWith('/live') ? 200 : 404, body: 'ok' });
  await bench.start();
  expect(bench.seen.of('readyz')[0]?.reading).toMatchObject({ path: '/live', ok: true });
  expect(bench.seen.lost('metrics')[0]?.remedy?.command).toContain('whyz/metrics=');
});

test('the log leads to metrics that nothing declares, before the initial list ends', async () => {
  const bench = withContainer({});
  bench.cluster.write(-9, '{"level":"info","msg":"Serving metrics server","bindAddress":"127.0.0.1:9090"}');
  bench.answer = () => METRICS;
  await bench.start();
  expect(bench.podRequests).toMatchObject([{ endpoint: { port: 9090 }, loopback: true }]);
  expect(bench.seen.all.slice(-2).map(({ type }) => type)).toEqual(['metrics', 'surveyed']);
});

test('the token is sent over HTTPS once asked for, and read again each time', async () => {
  const bench = withContainer({ args: ['--metrics-bind-address=:9443'] });
  bench.answer = ({ endpoint, bearerToken }) => {
    if (endpoint.scheme === 'http')
      return { status: 400, body: 'Client sent an HTTP request to an HTTPS server.' };
    return bearerToken === 'fresh' ? METRICS : { status: 401, body: 'Unauthorized' };
  };
  const metricsTokenFile = tokenFile('stale');
  await bench.start({ metricsToken: tokenFrom({ file: metricsTokenFile }) });
  await vi.waitFor(
    () => expect(bench.seen.lost('metrics')[0]?.why).toMatch(/refused the metrics token/),
    20_000,
  );
  writeFileSync(metricsTokenFile, 'fresh');
  await bench.pass(31);
  await vi.waitFor(() => expect(bench.seen.of('metrics')[0]?.reading.queues[0]?.depth).toBe(7), 20_000);
  expect(
    bench.podRequests.slice(0, 4).map(({ endpoint, bearerToken }) => [endpoint.scheme, bearerToken]),
  ).toEqual([
    ['http', undefined],
    ['https', undefined],
    ['https', 'stale'],
    ['https', 'fresh'],
  ]);
});

test('the token is never sent over plain HTTP', async () => {
  const bench = withContainer({ args: ['--metrics-bind-address=:8080'] });
  bench.answer = () => ({ status: 401, body: 'Unauthorized' });
  await bench.start({ metricsToken: tokenFrom({ file: tokenFile('secret') }) });
  await bench.pass(35);
  expect(bench.podRequests.filter(({ bearerToken }) => bearerToken)).toEqual([]);
  expect(bench.seen.lost('metrics')).toMatchObject([{ why: expect.stringContaining('plain HTTP') }]);
});

test('a pod that never answers does not hold back the initial list for ever', async () => {
  const bench = withContainer(PROBED);
  bench.answer = () => new Promise(() => {});
  await bench.start();
  expect(bench.seen.of('surveyed')).toEqual([]);
  await bench.pass(11);
  expect(bench.seen.of('surveyed')).toHaveLength(1);
  expect(bench.podRequests).toHaveLength(1);
});

const SECURED = { args: ['--metrics-bind-address=:8443'] };
const account = { namespace: 'whyz', name: 'metrics' };
const tokensSent = (bench: Bench) => [
  ...new Set(bench.podRequests.flatMap(({ bearerToken }) => bearerToken ?? [])),
];
const askForToken: Bench['answer'] = ({ bearerToken }) => (bearerToken ? METRICS : { status: 401, body: '' });

test.each(['account', 'file'])('a pod that could not check the token of an %s gets none', async (kind) => {
  const bench = withContainer(SECURED);
  bench.answer = askForToken;
  const source = kind === 'file' ? { file: tokenFile('secret') } : { account };
  await bench.start({ metricsToken: tokenFrom(source, 'another') });
  await bench.pass(35);
  expect(tokensSent(bench)).toEqual([]);
  expect(bench.seen.lost('metrics')).toMatchObject([{ why: expect.stringContaining('db:default may not') }]);
});

test("an account's token is shared between scrapes, and replaced at half its life", async () => {
  const bench = withContainer(SECURED);
  bench.answer = askForToken;
  await bench.start({ metricsToken: tokenFrom({ account }) });
  await bench.pass(310);
  expect(tokensSent(bench)).toEqual(['1 for 600 s', '2 for 600 s']);
});

function withStaticPod(container: Parameters<typeof operatorPod>[1]) {
  const bench = new Bench();
  const annotations = { 'kubernetes.io/config.mirror': 'hash', 'whyz/watch': 'true' };
  const metadata = named('scheduler', { namespace: 'kube-system', annotations });
  bench.cluster.put('pods', { ...operatorPod(running('a', -10), container), metadata });
  return bench;
}

test('a static pod is trusted as far as its node is', async () => {
  const bench = withStaticPod(SECURED);
  bench.answer = askForToken;
  await bench.start({ metricsToken: tokenFrom({ account }, 'system:node:node-1') });
  expect(tokensSent(bench)).toHaveLength(1);
});

test('a static pod is not told to annotate its mirror', async () => {
  const bench = withStaticPod({});
  await bench.start();
  expect(bench.seen.lost('metrics')[0]?.remedy).toEqual({ text: expect.stringContaining('on the node') });
});

test("a pod's own annotation is not overridden on its workload, where that has no effect", async () => {
  const bench = withContainer({});
  const pod = operatorPod(running('a', -10));
  bench.cluster.put('pods', {
    ...pod,
    metadata: { ...pod.metadata, annotations: { 'whyz/metrics': ':1/metrics' } },
  });
  await bench.start();
  expect(bench.seen.lost('metrics')[0]?.remedy).toEqual({ text: expect.stringContaining('pod template') });
});

const PLAIN = { args: ['--metrics-bind-address=:8080'] };
const objectSeries = (bytes: number) =>
  `# TYPE kube_pod_info gauge\nkube_pod_info{pod="${'x'.repeat(bytes)}"} 1\n`;
const after = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

test.each<[string, number, Bench['answer']]>([
  ['is small and of use', 121, () => METRICS],
  ['is large and of use', 16, () => ({ status: 200, body: METRICS.body + objectSeries(2 ** 21) })],
  ['is slow', 13, () => after(2000).then(() => METRICS)],
  ['is small and of no use', 7, () => ({ status: 200, body: objectSeries(10) })],
  ['is large and of no use', 1, () => ({ status: 200, body: objectSeries(2 ** 20) })],
  ['is too large to read', 1, () => Promise.reject(new PodUnreachable('too-large', 'Too large.'))],
  ['times out', 5, () => after(5000).then(() => Promise.reject(new PodUnreachable('timeout', 'Late.')))],
])('an endpoint that %s is scraped %i times in two urgent minutes', async (_, scrapes, answer) => {
  const bench = withContainer(PLAIN);
  bench.answer = answer;
  await bench.start();
  await bench.pass(120);
  expect(bench.podRequests).toHaveLength(scrapes);
});

test('a port that was left stays so when readiness changes, and gives way to an annotation at once', async () => {
  const bench = withContainer(PLAIN);
  bench.answer = ({ endpoint }) =>
    endpoint.port === 8080 ? { status: 200, body: objectSeries(2 ** 20) } : METRICS;
  await bench.start();
  expect(bench.seen.lost('metrics')[0]?.why).toContain('shows no queue');
  bench.cluster.put('pods', operatorPod({ ...running('a', -10), ready: true }, PLAIN));
  await bench.pass(2);
  const annotations = { 'whyz/metrics': ':8081/metrics' };
  bench.cluster.put('deployments', operatorDeployment(undefined, named('operator', { annotations })));
  await bench.pass(1);
  expect(bench.podRequests.map(({ endpoint }) => endpoint.port)).toEqual([8080, 8081]);
});

test('among several endpoints, it keeps to the one that shows queues', async () => {
  const ports = [9001, 9002, 9003].map((containerPort) => ({
    name: `metrics-${containerPort}`,
    containerPort,
  }));
  const bench = withContainer({ ports });
  bench.answer = ({ endpoint }) =>
    endpoint.port === 9002 ? METRICS : { status: 200, body: 'process_resident_memory_bytes 1\n' };
  await bench.start();
  await vi.advanceTimersByTimeAsync(200_000);
  const asked = bench.podRequests.map(({ endpoint }) => endpoint.port);
  expect(asked.slice(0, 3)).toEqual([9001, 9002, 9002]);
  expect(asked.filter((port) => port !== 9002)).toEqual([9001]);
  expect(bench.seen.of('metrics').every(({ reading }) => reading.queues.length === 1)).toBe(true);
});
