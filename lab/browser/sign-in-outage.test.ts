import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { TRUST_MS } from '../../server/auth/limits';
import { listen, temporaryFolder } from '../../server/cluster/testing/servers';
import { Player } from '../../server/feed/player';
import { Assets } from '../../server/http/assets';
import { startGated } from '../../server/testing/gated-server';
import { startWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { demo } from './demo';
import { openPage } from './watched-page';

const uiFolder = fileURLToPath(new URL('../../dist/ui/', import.meta.url));
const outage = 'API server is not answering';

let browser: Browser;

beforeAll(async () => {
  browser = await launchBrowser();
});

afterAll(() => browser.close());

it('names the API server in its outage, wherever the viewer goes, and recovers', async () => {
  const feed = new Player(demo, false, () => 0);
  const { url, reviews } = await startGated('kubernetes', { feed, assets: new Assets(uiFolder, '') });
  const { page } = await openPage(browser, url);
  await page.getByLabel('Token', { exact: true }).fill('good-ann');
  await page.getByRole('button', { name: 'Sign in' }).click();
  const row = page.locator('[data-testid=controller-row] a').first();
  await row.waitFor();

  // The banner has to be right while the page's own question is still unanswered.
  await page.route('**/api/session', () => undefined);
  reviews.isDown = true;
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + TRUST_MS.right);
  onTestFinished(() => void vi.restoreAllMocks());
  expect(await page.getByTestId('stale-notice').innerText()).toContain(outage);
  await page.unrouteAll({ behavior: 'ignoreErrors' });

  await page.getByRole('button', { name: 'Export' }).click();
  expect(await page.getByTestId('export-failure').innerText()).toContain(outage);
  await page.keyboard.press('Escape');
  await row.click({ position: { x: 5, y: 5 } });
  expect(await page.getByTestId('not-loaded').innerText()).toContain('Last known');
  const { page: newcomer } = await openPage(browser, url);
  await newcomer.getByLabel('Token', { exact: true }).fill('good-bob');
  await newcomer.getByRole('button', { name: 'Sign in' }).click();
  await newcomer.getByText(outage).waitFor();

  reviews.isDown = false;
  await page.getByTestId('answer').waitFor();
  expect(await page.getByTestId('stale-notice').count()).toBe(0);
});

it('keeps a viewer signed in while whyz restarts', async () => {
  const status = { authenticated: true, user: { username: 'ann' }, allowed: true };
  const api = await listen(
    createServer(({ method }, response) =>
      response.writeHead(method === 'POST' ? 201 : 403).end(JSON.stringify({ status })),
    ),
  );
  const folder = temporaryFolder();
  const config = {
    'current-context': 'c',
    clusters: [{ name: 'c', cluster: { server: `http://127.0.0.1:${api.port}` } }],
    contexts: [{ name: 'c', context: { cluster: 'c' } }],
  };
  writeFileSync(join(folder, 'config'), JSON.stringify(config));
  const flags = ['--auth=kubernetes', '--kubeconfig', join(folder, 'config'), '--data-dir', folder];
  let whyz = await startWhyz(flags);
  onTestFinished(async () => void (await whyz.stop()));
  const { page } = await openPage(browser, whyz.url);
  await page.getByLabel('Token', { exact: true }).fill('any');
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByTestId('account').waitFor();

  await whyz.stop();
  whyz = await startWhyz([...flags, '--port', new URL(whyz.url).port]);
  await page.reload();
  expect(await page.getByTestId('account').innerText()).toBe('ann');
});
