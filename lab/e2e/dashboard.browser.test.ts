import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { controllerKey } from '../../lib/observations/key';
import { launchBrowser } from '../browser/chromium';
import { attributes, openPage } from '../browser/watched-page';
import { connectLab } from '../cluster/lab';
import { missingPermission } from '../scenarios';
import { startWhyz, type RunningWhyz } from './whyz';

const lab = connectLab();
const scenario = missingPermission({
  namespace: 'ui-repair',
  leaderElection: false,
  cacheSyncTimeout: '12s',
  maxBackoff: '10s',
  annotations: { 'whyz/queue-limit': '100' },
});
const patiently = { timeout: 90_000, interval: 250 };

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  [browser, whyz] = await Promise.all([
    launchBrowser(),
    startWhyz(['--kubeconfig', lab.kubeconfig, '-n', scenario.namespace]),
  ]);
});

afterAll(async () => {
  await Promise.all([browser.close(), whyz.stop(), scenario.remove(lab)]);
});

test('a broken controller appears, is explained, and turns healthy once repaired, with no reload', async () => {
  const { page, problems } = await openPage(browser, whyz.url);
  let loads = 0;
  page.on('load', () => loads++);
  await scenario.install(lab);

  const row = page.locator(`[data-testid=controller-row][data-key="${controllerKey(scenario)}"]`);
  await expect.poll(() => row.getAttribute('data-cause'), patiently).toBe('rbac-denied');
  await row.click();
  const answer = page.getByTestId('answer');
  await expect.poll(() => answer.innerText(), patiently).toContain('may not list secrets');

  const lanes = (state: string) =>
    attributes(page, `[data-mark=informer][data-state=${state}]`, 'data-source');
  await expect.poll(() => lanes('failing'), patiently).toEqual(['Secret']);
  await expect
    .poll(async () => (await lanes('pending')).sort(), patiently)
    .toEqual(['ConfigMap', 'Invoice', 'Job', 'Refund']);
  const failingSpan = await page.locator('[data-mark=informer-span][data-state=failing]').boundingBox();
  expect(failingSpan?.width).toBeGreaterThan(0);

  // Its 24 invoices wait for workers that never start: the curve stands at 24% of the way to the limit line.
  const drawnShareOfLimit = () =>
    page.getByTestId('queue-chart').evaluate((chart) => {
      const box = (selector: string) => chart.querySelector<SVGGraphicsElement>(selector)?.getBBox();
      const [area, limit] = [box('.recharts-area-area'), box('[data-mark=limit][data-kind=hard] line')];
      return area && limit ? Math.round((100 * area.height) / (area.y + area.height - limit.y)) : null;
    });
  await expect.poll(drawnShareOfLimit, patiently).toBe(24);

  const crashes = () => attributes(page, '[data-testid=crash-chart] [data-mark=crash]', 'data-cause');
  await expect.poll(async () => [...new Set(await crashes())], patiently).toEqual(['rbac-denied']);

  await scenario.repair(lab);
  await expect.poll(() => answer.getAttribute('data-verdict'), patiently).toBe('healthy');
  await expect.poll(async () => (await lanes('synced')).length, patiently).toBe(5);
  await expect.poll(() => page.getByTestId('queue-chart').innerText(), patiently).toContain('empty');
  expect({ loads, problems }).toEqual({ loads: 0, problems: [] });
});
