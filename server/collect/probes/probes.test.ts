import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PodUnreachable } from '../../reach/errors';
import { Bench } from '../testing/bench';
import { operatorDeployment, operatorPod, running } from '../testing/objects';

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

test('the log leads to metrics that nothing declares, before the survey ends', async () => {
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
  await bench.start({ metricsTokenFile });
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
  await bench.start({ metricsTokenFile: tokenFile('secret') });
  await bench.pass(35);
  expect(bench.podRequests.filter(({ bearerToken }) => bearerToken)).toEqual([]);
  expect(bench.seen.lost('metrics')).toMatchObject([{ why: expect.stringContaining('plain HTTP') }]);
});

test('a pod that never answers does not hold back the survey for ever', async () => {
  const bench = withContainer(PROBED);
  bench.answer = () => new Promise(() => {});
  await bench.start();
  expect(bench.seen.of('surveyed')).toEqual([]);
  await bench.pass(11);
  expect(bench.seen.of('surveyed')).toHaveLength(1);
  expect(bench.podRequests).toHaveLength(1);
});
