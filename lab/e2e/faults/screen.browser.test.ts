import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../browser/chromium';
import { openPage } from '../../browser/watched-page';
import { apiServerCommand } from '../../cluster/control-plane';
import { connectLab } from '../../cluster/lab';
import { BRIDGE_ADDRESS } from '../../cluster/layout';
import { until } from '../../cluster/wait';
import { breakOff, refuse, watchOf } from './proxy';
import { LEASE_SECONDS } from './puppet';
import { detailWhen, expectAllAccountedFor, setStage, sourceWhen, staleSpot, type Stage } from './stage';

const lab = connectLab();
const SPARE_PORT = 6444;
const spareServer = `https://${BRIDGE_ADDRESS}:${SPARE_PORT}`;
let browser: Browser;

beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

async function openScreen({ whyz }: Stage) {
  const { page } = await openPage(browser, `${whyz.url}/?healthy=shown`);
  const shows = (state: string) =>
    page.locator(`[data-testid=freshness][data-state=${state}]`).waitFor({ timeout: 90_000 });
  const row = page.getByTestId('controller-row');
  const isGrey = () => row.evaluate((element) => element.closest('[data-stale=true]') !== null);
  await shows('live');
  await row.waitFor();
  return { page, shows, row, isGrey };
}

const clockOf = (at: number | null | undefined) => new Date(at ?? NaN).toTimeString().slice(0, 8);

/** A second API server on the lab's etcd, which no other test knows of. Resolves with what kills it. */
async function startSpareServer() {
  const [program, ...args] = apiServerCommand(SPARE_PORT);
  // It must not enter itself as an endpoint of the `kubernetes` Service.
  const child = spawn(program, [...args, '--endpoint-reconciler-type=none'], { stdio: 'ignore' });
  const ended = once(child, 'exit');
  await until(
    'the spare API server',
    () => lab.kubectl([`--server=${spareServer}`, 'get', '--raw=/readyz']),
    120_000,
  );
  return async () => void (child.kill('SIGKILL'), await ended);
}

test.concurrent('the API server is killed and restarted', async (context) => {
  let kill = await startSpareServer();
  context.onTestFinished(() => kill());
  const stage = await setStage(context, 'fault-killed', { server: spareServer });
  const { puppet, whyz } = stage;
  const { page, shows, row, isGrey } = await openScreen(stage);
  await puppet.crash();
  await expectAllAccountedFor(stage);

  await kill();
  const killedAt = Date.now();
  await shows('stale');
  const { staleSince } = await sourceWhen(whyz, ({ connection }) => connection === 'unreachable');
  expect(staleSince).toBeLessThanOrEqual(killedAt);
  await context.expect
    .poll(() => page.getByTestId('stale-notice').innerText())
    .toContain(clockOf(staleSince));
  await context.expect
    .poll(async () => [await row.getAttribute('data-verdict'), await isGrey()])
    .toEqual(['unknown', true]);
  await puppet.crash();

  kill = await startSpareServer();
  await expectAllAccountedFor(stage);
  await shows('live');
  await row.getByText('2 restarts').waitFor();
  await context.expect.poll(isGrey).toBe(false);
});

test.concurrent('one watch fails while the API server answers', async (context) => {
  const stage = await setStage(context, 'fault-one-watch');
  const { puppet, proxy, whyz } = stage;
  const { page, shows, row, isGrey } = await openScreen(stage);
  proxy.rule = (exchange) => watchOf('pods')(exchange) && refuse(exchange, 429, 'TooManyRequests');
  proxy.cut(watchOf('pods'));

  await shows('partly-stale');
  const source = await sourceWhen(whyz, (source) => staleSpot(source, 'pods'));
  expect(source.connection).toBe('connected');
  const notice = await page.getByTestId('stale-watches').innerText();
  expect(notice).toContain('Out of date: pods in fault-one-watch');
  expect(notice).toContain(clockOf(staleSpot(source, 'pods').staleSince));
  await context.expect
    .poll(async () => [await row.getAttribute('data-verdict'), await isGrey()])
    .toEqual(['unknown', true]);
  // The watch resumes where it left off, so even the run between these two is counted.
  await puppet.crash();
  await puppet.crash();

  proxy.rule = () => false;
  await shows('live');
  const { attempts } = await detailWhen(stage, ({ restarts }) => restarts === 2);
  expect(attempts.map(({ id }) => id)).toEqual(puppet.runs);
  await context.expect.poll(isGrey).toBe(false);
});

test.concurrent('a laptop sleeps, and wakes with its connections dead', async (context) => {
  const stage = await setStage(context, 'fault-sleep');
  const { puppet, proxy, whyz, viewer } = stage;
  await puppet.lead();
  await detailWhen(stage, ({ verdict, leases }) => verdict === 'healthy' && leases.length > 0);
  const { page, shows, isGrey } = await openScreen(stage);

  process.kill(whyz.pid, 'SIGSTOP');
  context.onTestFinished(() => void process.kill(whyz.pid, 'SIGCONT'));
  const asleepAt = Date.now();
  proxy.deadenAll();
  await puppet.order('echo said while whyz slept');
  await Promise.all([shows('stale'), sleep((2 * LEASE_SECONDS + 8) * 1000)]);

  // The network comes back a little after the machine does.
  proxy.rule = (exchange) => (breakOff(exchange.response), true);
  const heard = viewer.messages.length;
  const wokeAt = Date.now();
  process.kill(whyz.pid, 'SIGCONT');
  const { source } = await whyz.report();
  expect(source.connection).toBe('unreachable');
  expect(source.staleSince).toBeLessThan(asleepAt + 1000);
  await until('a message', () => viewer.messages.length > heard);
  expect(viewer.messages[heard]).toMatchObject({ source: { connection: 'unreachable' } });
  await page.getByTestId('stale-notice').locator('code').waitFor();
  await context.expect
    .poll(() => page.getByTestId('stale-notice').innerText())
    .toContain(clockOf(source.staleSince));
  await context.expect.poll(isGrey).toBe(true);

  proxy.rule = () => false;
  await shows('live');
  const { focus, leases } = await whyz.detail(puppet.key);
  expect(leases[0].renewedAt).toBeGreaterThan(wokeAt - 10_000);
  expect(focus.unobserved.some(({ from, to }) => from <= source.staleSince && to >= wokeAt)).toBe(true);
  expect(viewer.findings).toEqual([]);
  await puppet.crash();
  await expectAllAccountedFor(stage);
});

test.concurrent('a tab that wakes on a dead socket says so before any timeout', async (context) => {
  const stage = await setStage(context, 'fault-tab');
  const page = await browser.newPage();
  await page.clock.install();
  await page.goto(stage.whyz.url);
  const state = () => page.getByTestId('freshness').getAttribute('data-state');
  await until('a live page', async () => (await state()) === 'live');

  // In a sleep the date moves on, and timers do not.
  process.kill(stage.whyz.pid, 'SIGSTOP');
  context.onTestFinished(() => void process.kill(stage.whyz.pid, 'SIGCONT'));
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 3000);
  expect(await state()).toBe('live');
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await page.clock.runFor(1000);
  await until('a stale page', async () => (await state()) === 'stale');
  expect(await page.getByTestId('freshness').innerText()).toMatch(/1h|59m/);

  process.kill(stage.whyz.pid, 'SIGCONT');
  await page.clock.resume();
  await until('a live page', async () => (await state()) === 'live');
});
