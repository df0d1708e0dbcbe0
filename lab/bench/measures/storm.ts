// Of the 20 viewers, one is Chromium, with a key pressed five times a second, and the rest are sockets. Bytes
// and event-loop delay count from the first wave until whyz calls the controller healthy again. Memory is the
// peak of the whole run. On two cores, much of the delay is time spent waiting for a core, which whyz shares
// with the API server, etcd, the writer and Chromium.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { until } from '../../cluster/wait';
import { startWhyz, type RunningWhyz } from '../../e2e/whyz';
import { createEdgeNodes, ScriptedDaemonSet } from '../cluster/scripted-daemon-set';
import { startBenchCluster } from '../cluster/start';
import type { OwnMeasure, Row } from '../measure';
import { secondsWithoutCore, usageOf } from '../processes';
import { progress } from '../progress';
import { percentile } from '../statistics';
import { watchKeys, withPage } from '../watchers/page';
import { scrape } from '../watchers/scrape';
import { joinStream } from '../watchers/viewer';

const PODS = 5000;
const VIEWERS = 20;
const KEY_GAP_MS = 200;
const PATIENCE_MS = 300_000;

/** Every pod of a DaemonSet crashes, restarts and crashes again at once, and then all of them are replaced. */
export const storm: OwnMeasure = {
  id: 'storm',
  async run(): Promise<Row[]> {
    const cluster = await startBenchCluster({ controllers: 5, crashing: 0 });
    cluster.stopReconciling();
    await createEdgeNodes(cluster.api, PODS);
    const agent = new ScriptedDaemonSet(cluster.api, { namespace: 'network', name: 'node-agent' }, PODS);
    await agent.create();
    const whyz = await startWhyz(['--kubeconfig', cluster.kubeconfig]);
    await until('the initial list', async () => (await whyz.report()).source.surveyed, PATIENCE_MS);
    return await withPage(`${whyz.url}/controller/?id=${agent.key}`, (page) => measure(whyz, agent, page));
  },
};

/** The pods are replaced as soon as the page names the cause. */
async function blow(whyz: RunningWhyz, agent: ScriptedDaemonSet, page: Page): Promise<void> {
  const shown = async (verdict: string, restarts: number): Promise<void> => {
    const isShown = async (): Promise<boolean> => {
      const entry = (await whyz.controllers()).find(({ key }) => key === agent.key);
      return entry?.verdict === verdict && entry.restarts === restarts;
    };
    await until(`whyz to say ${verdict}, with ${restarts} restarts`, isShown, PATIENCE_MS);
    progress(`whyz says ${verdict}`);
  };
  await agent.report('crashed');
  agent.restart();
  await agent.report('running');
  // One crash after a long run is no loop yet.
  await agent.report('crashed');
  await shown('failing', PODS);
  await page.locator('[data-testid=answer][data-cause=oom-killed]').waitFor();
  await agent.replacePods();
  await agent.report('running');
  await agent.report('ready');
  await shown('healthy', 0);
}

async function measure(whyz: RunningWhyz, agent: ScriptedDaemonSet, page: Page): Promise<Row[]> {
  const devTools = await page.context().newCDPSession(page);
  let pageBytes = 0;
  devTools.on(
    'Network.webSocketFrameReceived',
    ({ response }) => (pageBytes += Buffer.byteLength(response.payloadData)),
  );
  await devTools.send('Network.enable');
  await page.getByTestId('answer').waitFor();
  // Every other one takes whole messages, as a client that knows no patches does.
  const others = await Promise.all(
    Array.from({ length: VIEWERS - 1 }, (_, index) =>
      joinStream(whyz.url, { open: agent.key, patches: index % 2 === 0 }),
    ),
  );
  await sleep(2000);
  const bytesNow = (): number[] => [pageBytes, ...others.map((viewer) => viewer.bytes())];
  const readKeys = await watchKeys(page);

  // A scrape starts the event loop's histogram afresh.
  await scrape(whyz.url);
  const before = { at: Date.now(), bytes: bytesNow(), usage: usageOf(whyz.pid) };
  const waitedBefore = secondsWithoutCore(whyz.pid);
  let blowing = true;
  const pressKeys = async (): Promise<void> => {
    for (let count = 0; blowing; count++) {
      await page.keyboard.press(count % 10 < 5 ? 'PageDown' : 'PageUp');
      await sleep(KEY_GAP_MS);
    }
  };
  await Promise.all([blow(whyz, agent, page).finally(() => (blowing = false)), pressKeys()]);
  const metric = await scrape(whyz.url);
  const seconds = (Date.now() - before.at) / 1000;
  const rates = bytesNow().map((bytes, index) => (bytes - (before.bytes[index] ?? 0)) / 1000 / seconds);
  if (rates.includes(0)) throw new Error('A viewer was sent nothing.');
  const usage = usageOf(whyz.pid);
  const keys = await readKeys();

  return [
    {
      label: 'Storm: peak memory',
      measured: { value: usage.peakMb, unit: 'MB' },
      target: { of: 'value', atMost: 400 },
      details: {
        peakBefore: before.usage.peakMb,
        seconds,
        cpuSeconds: usage.cpuSeconds - before.usage.cpuSeconds,
      },
    },
    {
      label: 'Storm: event-loop delay, 99th percentile',
      measured: { value: metric('nodejs_eventloop_lag_p99_seconds') * 1000, unit: 'ms' },
      target: { of: 'value', atMost: 100 },
      details: {
        longest: metric('nodejs_eventloop_lag_max_seconds') * 1000,
        secondsWithoutCore: secondsWithoutCore(whyz.pid) - waitedBefore,
      },
    },
    {
      label: 'Storm: sent to the viewer who got most',
      measured: { value: Math.max(...rates), unit: 'kB/s' },
      target: { of: 'value', atMost: 50 },
      details: { browser: rates[0], least: Math.min(...rates) },
    },
    {
      label: 'Storm: from a key to the next paint, 95th percentile',
      measured: { value: percentile(keys, 0.95), unit: 'ms' },
      target: { of: 'value', atMost: 200 },
      details: { keys: keys.length, longest: Math.max(...keys) },
    },
  ];
}
