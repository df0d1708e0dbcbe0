// The shipped rules in a real Prometheus, against scripted verdicts and with their short windows cut to seconds.
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { entryOf, sourceOf } from '../../lib/testing/views';
import { createMetrics } from '../../server/metrics/registry';
import { ScriptedFeed } from '../../server/testing/scripted-feed';
import { until } from '../cluster/wait';
import { listen, shippedRules, startPrometheus, type Prometheus } from './prometheus';

const releases = ['eu', 'us'].map((cluster) => {
  const feed = new ScriptedFeed();
  const metrics = createMetrics(feed, () => 0);
  const release = {
    cluster,
    feed,
    down: false,
    server: createServer(async (_, response) => {
      if (release.down) response.writeHead(503).end();
      else response.end(await metrics.metrics());
    }),
  };
  return release;
});
const [eu, us] = [releases[0]!, releases[1]!];

const finding = (id: string) => ({ id, confidence: 'certain' }) as never;
const failing = (cause: string) => entryOf('operator', { verdict: 'failing', cause: finding(cause) });

let prometheus: Prometheus;

const firing = (name: string, cluster: string | undefined, description = '') =>
  until(`${name} in ${cluster} to say "${description}"`, async () => {
    const alerts = (await prometheus.alerts(name)).filter(({ labels }) => labels.cluster === cluster);
    expect(alerts).toMatchObject([
      { state: 'firing', annotations: { description: expect.stringContaining(description) } },
    ]);
    return alerts[0];
  });
const resolved = (name: string, cluster: string | undefined) =>
  until(`${name} in ${cluster} to resolve`, async () =>
    (await prometheus.alerts(name)).every(({ labels }) => labels.cluster !== cluster),
  );
/** Waits until a series is well outside every window but the longest. */
const aged = (series: string, window: string) =>
  until(
    `${series} to age`,
    async () => (await prometheus.query(`last_over_time(${series}[${window}])`)).length === 0,
  );

beforeAll(async () => {
  const rules = shippedRules
    .replace(/for: \w+/g, 'for: 1s')
    .replaceAll('[2m]', '[2s]')
    .replaceAll('[5m]', '[4s]');
  prometheus = await startPrometheus({ rules, jobs: { whyz: null } });
});

afterAll(async () => {
  await prometheus.stop();
  for (const { server } of releases) server.close();
});

test('a whyz that was never scraped is down', async () => {
  await firing('WhyzDown', undefined);
  eu.feed.entries = [failing('panic')];
  us.feed.entries = [entryOf('operator', { verdict: 'at-risk', warnings: [finding('near-deadline')] })];
  const targets = releases.map(async ({ server, cluster }) => ({
    url: `http://${await listen(server)}`,
    labels: { cluster },
  }));
  prometheus.setTargets('whyz', await Promise.all(targets));
  await resolved('WhyzDown', undefined);
});

test('an alert for a risk gives way to one for a failure, and clusters keep their own causes', async () => {
  await firing('WhyzControllerAtRisk', 'us', 'Warning: Near a deadline (near-deadline).');
  us.feed.entries = [failing('crd-missing')];
  const alerts = [await firing('WhyzControllerFailing', 'eu'), await firing('WhyzControllerFailing', 'us')];
  expect(alerts.map(({ annotations }) => annotations.description)).toEqual([
    'Cause: Panic (panic).',
    'Cause: Kind not served (crd-missing).',
  ]);
  await resolved('WhyzControllerAtRisk', 'us');
});

test('a restart risk warns, holds until whyz has checked again, and gives way to a failure', async () => {
  const name = 'WhyzControllerRestartRisk';
  const risks = [finding('crd-missing')];
  us.feed.entries = [entryOf('operator', { risks })];
  const { labels, annotations, activeAt } = await firing(name, 'us', 'Risk: Kind not served (crd-missing).');
  expect(labels.severity).toBe('warning');
  expect(annotations.dashboard_url).toBe('https://whyz.example.com/controller/?id=db/Deployment/operator');

  us.feed.entries = [entryOf('operator')];
  await aged('whyz_controller_restart_risk', '4s');
  expect((await firing(name, 'us', 'An earlier check found: Kind not served')).activeAt).toBe(activeAt);

  us.feed.entries = [entryOf('operator', { risks: [] })];
  eu.feed.entries = [{ ...failing('panic'), risks }];
  await resolved(name, 'us');
  expect(await prometheus.alerts(name)).toEqual([]);
});

test('one alert lasts through a new cause, a dead whyz and a blind one, and ends with recovery', async () => {
  const { activeAt } = await firing('WhyzControllerFailing', 'eu');
  const stillFiring = async (description: string) =>
    expect((await firing('WhyzControllerFailing', 'eu', description)).activeAt).toBe(activeAt);

  eu.feed.entries = [failing('oom-killed')];
  await stillFiring('Cause: Out of memory (oom-killed).');

  eu.down = true;
  await firing('WhyzDown', 'eu');
  expect(await prometheus.alerts('WhyzDown')).toHaveLength(1);
  await aged('whyz_controller_verdict{cluster="eu", verdict="failing"}', '6s');
  await stillFiring('It failed earlier with: Out of memory (oom-killed). Panic (panic).');

  eu.feed.entries = [entryOf('operator', { verdict: 'unknown' })];
  eu.feed.source = sourceOf({ connection: 'unreachable' });
  eu.down = false;
  await firing('WhyzDisconnected', 'eu');
  await resolved('WhyzDown', 'eu');
  await stillFiring('It failed earlier');

  eu.feed.entries = [entryOf('operator')];
  eu.feed.source = sourceOf();
  await resolved('WhyzControllerFailing', 'eu');
  await resolved('WhyzDisconnected', 'eu');
});
