import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { hourMs, incidentOf, morning, reportOf } from '../../components/incidents/testing/reports';
import type { IncidentReport } from '../../lib/view/incident';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { asLiveCluster } from './as-live';
import { launchBrowser } from './chromium';
import { demo } from './demo';
import { gaps, night, serveIncidents } from './night';
import { pausedAt } from './replay';
import { attributes, openPage, param } from './watched-page';

const rows = '[data-testid=incident]';

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  [browser, whyz] = await Promise.all([launchBrowser(), startWhyz(['--demo'])]);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

async function visitWith(report: () => IncidentReport): Promise<Page> {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await Promise.all([asLiveCluster(page), serveIncidents(page, report)]);
  await page.goto(`${whyz.url}/incidents/`);
  return page;
}

const outcome = (page: Page) => page.getByTestId('incidents-outcome').innerText();

it('leads by keyboard from an incident of the demo to its worst moment, and copies the same link', async () => {
  const { incidents } = (await (await fetch(`${whyz.url}/api/incidents`)).json()) as IncidentReport;
  const { key, cause, worstAt } = incidents.find(({ verdict }) => verdict === 'failing')!;
  const { page, problems } = await openPage(browser, pausedAt(whyz.url, demo.header.opensAt));
  onTestFinished(() => page.close());
  await page.getByRole('link', { name: 'Incidents' }).click();
  await page.getByLabel('Filter by cause').selectOption(cause.id);
  await page.getByLabel('Filter incidents').fill(key);
  await expect.poll(() => attributes(page, rows, 'data-key')).toEqual([key]);

  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy summary' }).click();
  await page.getByRole('button', { name: 'Summary copied' }).waitFor();
  const link = `${whyz.url}/controller/?id=${key}&at=${new Date(worstAt).toISOString()}`;
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`(${link})`);

  await page.getByLabel('Filter incidents').press('Enter');
  await page.keyboard.press('Enter');
  await page.locator(`[data-testid=answer][data-cause=${cause.id}]`).waitFor();
  await page.locator(`[data-testid=playhead] time[datetime="${new Date(worstAt).toISOString()}"]`).waitFor();
  expect(await page.evaluate(() => location.href)).toBe(link);

  await page.getByRole('link', { name: 'Its incidents' }).click();
  await expect.poll(async () => new Set(await attributes(page, rows, 'data-key'))).toEqual(new Set([key]));
  expect(problems).toEqual([]);

  await page.goto(`${whyz.url}/incidents/?since=teatime`);
  expect(await page.getByTestId('incidents-failure').innerText()).toContain('cannot be listed');
});

it('groups what began together, draws the gaps, and keeps the range in the address', async () => {
  const page = await visitWith(() => night);
  expect(await outcome(page)).toMatch(
    /8 incidents on 7 controllers\. 1 is not over[^]*2h of the range was not observed/,
  );
  expect(await page.locator(rows).first().innerText()).toContain('not over');
  expect(await page.getByTestId('incident-group').innerText()).toMatch(
    /5 controllers[^]*revision 7[^]*3\.1\.0 → \S+3\.1\.1[^]*nothing reconciled for 9m/,
  );
  expect(await attributes(page, '[aria-hidden] > [data-gap]', 'data-gap')).toEqual([
    'No history',
    'Not observed',
  ]);

  await Promise.all([
    page.waitForRequest(/incidents\?since=7d$/),
    page.getByRole('button', { name: '7d' }).click(),
  ]);
  await page.getByRole('button', { name: 'Custom' }).click();
  await page.getByLabel(/^From/).fill('2026-03-14T01:00:00Z');
  await page.getByLabel(/^To/).fill('2026-03-14T04:00:00Z');
  await page.keyboard.press('Enter');
  expect([await param(page, 'since'), await param(page, 'until')]).toEqual([
    '2026-03-14T01:00:00.000Z',
    '2026-03-14T04:00:00.000Z',
  ]);
});

it('does not call an unobserved night quiet, and takes in 2,000 incidents without a reload', async () => {
  let report = reportOf([], gaps);
  const page = await visitWith(() => report);
  expect(await outcome(page)).toContain('cannot speak for the other 5h');

  report = reportOf(
    Array.from({ length: 2000 }, (_, index) =>
      incidentOf(`c${index % 500}x`, morning - 23 * hourMs + index * 40_000),
    ),
  );
  await expect.poll(() => outcome(page)).toContain('2,000 incidents on 500 controllers');
  expect(await page.locator('main a').count()).toBeLessThan(200);
  await page.getByLabel('Filter incidents').fill('c17x');
  await expect.poll(() => page.locator(rows).count()).toBe(4);
});
