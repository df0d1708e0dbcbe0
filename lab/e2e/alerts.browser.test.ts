import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../browser/chromium';
import { openPage } from '../browser/watched-page';
import { connectLab } from '../cluster/lab';
import { until } from '../cluster/wait';
import { panicking, soundController } from '../scenarios';
import { grant, serviceAccount } from '../scenarios/builders/access';
import { shippedRules, startPrometheus, type Prometheus } from './prometheus';
import { startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const crashing = panicking({ namespace: 'alerts-crashing', replicas: 2, maxBackoff: '10s' });
const healthy = soundController({
  namespace: 'alerts-healthy',
  replicas: 1,
  annotations: { 'whyz/queue-limit': '1000' },
});
const scraper = { namespace: healthy.namespace, name: 'prometheus' };
const access = [
  serviceAccount(scraper),
  serviceAccount({ ...scraper, name: 'stranger' }),
  ...grant(scraper, 'metrics', [{ nonResourceURLs: ['/metrics'], verbs: ['get'] }]),
];
const watching = ['--kubeconfig', lab.kubeconfig, '-n', crashing.namespace, '-n', healthy.namespace];
const startSecured = () => startWhyz([...watching, '--auth', 'kubernetes']);

// Two releases watch the same controllers. The links lead to the one that asks for no sign-in.
let secured: RunningWhyz;
let open: RunningWhyz;
let prometheus: Prometheus;

const scrapedFrom = ({ url }: RunningWhyz, series: string) =>
  until(`${series} from ${url}`, async () =>
    (await prometheus.query(series)).some(({ instance }) => instance === new URL(url).host),
  );
const isFailing = 'whyz_controller_verdict{verdict="failing"}';

beforeAll(async () => {
  await Promise.all([crashing.install(lab), healthy.install(lab).then(() => lab.apply(access))]);
  [secured, open] = await Promise.all([startSecured(), startWhyz(watching)]);
  prometheus = await startPrometheus({
    rules: shippedRules
      .replace(/(WhyzControllerFailing\n.*?for: )\w+/s, '$13s')
      .replaceAll('https://whyz.example.com', open.url),
    jobs: {
      secured: await lab.token(scraper.namespace, scraper.name),
      stranger: await lab.token(scraper.namespace, 'stranger'),
      anonymous: null,
      open: null,
    },
    externalLabels: { cluster: 'lab-1' },
  });
  for (const job of ['secured', 'stranger', 'anonymous']) prometheus.setTargets(job, [secured]);
});

afterAll(async () => {
  await Promise.all([prometheus.stop(), secured.stop(), open.stop(), lab.remove(access)]);
  await Promise.all([crashing.remove(lab), healthy.remove(lab)]);
});

test('a scrape needs the right to get /metrics', async () => {
  type Targets = { activeTargets: { scrapePool: string; health: string; lastError: string }[] };
  await until('each job to scrape', async () => {
    const { activeTargets } = await prometheus.api<Targets>('targets');
    const outcomes = activeTargets.map((target) => [target.scrapePool, target.lastError || target.health]);
    expect(Object.fromEntries(outcomes)).toEqual({
      secured: 'up',
      stranger: expect.stringContaining('403'),
      anonymous: expect.stringContaining('401'),
    });
    return true;
  });
});

test('two crashing replicas raise one alert, which outlives whyz and a second release', async () => {
  await until('a notification that names the cause', () =>
    prometheus.notifications.some(({ annotations }) => annotations.description === 'Cause: Panic (panic).'),
  );
  await scrapedFrom(secured, `whyz_controller_restarts{controller_name="${crashing.name}"} >= 2`);
  await scrapedFrom(secured, `whyz_controller_verdict{controller_name="${healthy.name}", verdict="healthy"}`);

  await secured.stop();
  await until('its series to go', async () => (await prometheus.query(isFailing)).length === 0);
  secured = await startSecured();
  prometheus.setTargets('secured', [secured]);
  prometheus.setTargets('open', [open]);
  await Promise.all([scrapedFrom(secured, isFailing), scrapedFrom(open, isFailing)]);
  const sent = prometheus.notifications.length;
  await until('more notifications', () => prometheus.notifications.length >= sent + 2);

  // An alert that resolved and fired again would have a second start.
  const distinct = new Set(
    prometheus.notifications.map(({ labels, startsAt }) => JSON.stringify({ labels, startsAt })),
  );
  expect([...distinct].map((text) => JSON.parse(text).labels)).toEqual([
    {
      alertname: 'WhyzControllerFailing',
      severity: 'critical',
      cluster: 'lab-1',
      controller_namespace: crashing.namespace,
      controller_kind: 'Deployment',
      controller_name: crashing.name,
    },
  ]);
  expect(await prometheus.alerts('WhyzControllerFailing')).toMatchObject([{ state: 'firing' }]);
});

test('its link opens that controller', async () => {
  const [alert] = await prometheus.alerts('WhyzControllerFailing');
  const browser = await launchBrowser();
  try {
    const { page } = await openPage(browser, alert!.annotations.dashboard_url!);
    await page.locator('[data-testid=answer][data-verdict=failing]').waitFor();
    expect(await page.locator('h1').innerText()).toContain(crashing.name);
  } finally {
    await browser.close();
  }
});

test('every metric that a rule names exists, and the start and queues are measured', async () => {
  const served = await prometheus.api<Record<string, unknown>>('metadata');
  expect(Object.keys(served)).toEqual(expect.arrayContaining(shippedRules.match(/\bwhyz_\w+/g)!));

  const ofHealthy = `controller_namespace="${healthy.namespace}"`;
  for (const series of [
    `whyz_controller_phase_duration_seconds{${ofHealthy}, phase="sync", outcome="done"}`,
    `whyz_controller_deadline_used_ratio{${ofHealthy}, deadline="cache-sync"} < 1`,
    `whyz_controller_queue_used_ratio{${ofHealthy}, queue="certificate", limit="hard"} < 1`,
    'whyz_api_requests_total{type="watch", code="200"} > 0',
    'process_resident_memory_bytes > 0',
  ])
    await scrapedFrom(open, series);
});
