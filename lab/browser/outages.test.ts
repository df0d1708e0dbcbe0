import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { closedPort } from '../../server/cluster/testing/servers';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { findController, isCrashing } from './demo';
import { pausedAt } from './replay';
import { openPage } from './watched-page';

let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser.close());

async function serve(args: string[]): Promise<RunningWhyz> {
  const whyz = await startWhyz(args);
  onTestFinished(async () => {
    await whyz.stop();
  });
  return whyz;
}

function writeKubeconfig(server: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'whyz-browser-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'gone',
    clusters: [{ name: 'gone', cluster: { server } }],
    users: [{ name: 'nobody', user: {} }],
    contexts: [{ name: 'gone', context: { cluster: 'gone', user: 'nobody' } }],
  };
  writeFileSync(join(folder, 'config'), JSON.stringify(config));
  return join(folder, 'config');
}

it('marks its data stale while the server is away, and picks up again without a reload', async () => {
  const first = await serve(['--demo']);
  const { key, at } = findController(isCrashing);
  const { page } = await openPage(browser, pausedAt(`${first.url}/controller/?id=${key}`, at));
  await page.getByTestId('answer').waitFor();
  let details = 0;
  page.on('websocket', (socket) =>
    socket.on('framereceived', ({ payload }) => {
      if ((JSON.parse(payload.toString()) as { type: string }).type === 'detail') details += 1;
    }),
  );

  await first.stop();
  await page.getByTestId('stale-notice').waitFor();
  expect(await page.getByTestId('freshness').innerText()).toMatch(/Stale · .+ old/);
  expect(await page.title()).toMatch(/^Stale/);
  expect(await page.locator('[data-stale=true] [data-testid=answer]').count()).toBe(1);

  await serve(['--demo', '--port', new URL(first.url).port]);
  await page.getByTestId('stale-notice').waitFor({ state: 'detached' });
  expect(await page.getByTestId('freshness').getAttribute('data-state')).toBe('recording');
  await expect.poll(() => details, { timeout: 20_000 }).toBeGreaterThan(0);
});

it('names the cause when the cluster cannot be reached, and does not turn into the demo', async () => {
  const address = `127.0.0.1:${await closedPort()}`;
  const whyz = await serve(['--kubeconfig', writeKubeconfig(`https://${address}`)]);
  const { page, problems } = await openPage(browser, whyz.url);

  const text = await page.getByTestId('cluster-unreachable').innerText();
  expect(text).toContain(address);
  expect(text).toMatch(/refused/i);
  expect(text).toContain('Retrying');
  expect(await page.getByTestId('freshness').getAttribute('data-state')).toBe('offline');
  expect(await page.getByTestId('recording-notice').count()).toBe(0);
  expect(problems).toEqual([]);

  await whyz.stop();
  await page.getByTestId('server-unreachable').waitFor();
});
