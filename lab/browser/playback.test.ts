import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { attributes, openPage } from './watched-page';

const patiently = { timeout: 20_000 };
const failing = '[data-testid=controller-row][data-verdict=failing][data-cause]';

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  browser = await launchBrowser();
  whyz = await startWhyz(['--demo']);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

const slider = (page: Page) => page.getByRole('slider', { name: 'Time in the recording' });
const second = async (page: Page) => Number(await slider(page).inputValue());

async function visit(): Promise<Page> {
  const { page } = await openPage(browser, whyz.url);
  onTestFinished(() => page.close());
  await page.locator(failing).first().waitFor();
  return page;
}

async function visitPaused(): Promise<Page> {
  const page = await visit();
  await page.getByRole('button', { name: 'Pause' }).press('Enter');
  return page;
}

it('holds still while paused, and plays on at the chosen speed', async () => {
  const page = await visitPaused();
  await slider(page).press('Home');
  await slider(page).press('ArrowRight');
  await page.getByLabel('Speed').selectOption('16');
  await page.waitForTimeout(2200);
  expect(await second(page)).toBe(1);

  await page.getByRole('button', { name: 'Play' }).click();
  await expect.poll(() => second(page), { timeout: 10_000 }).toBeGreaterThan(20);
});

it('shows the earlier state after a seek back, on the open controller’s page too', async () => {
  const page = await visitPaused();
  const opening = await second(page);
  const [cause] = await attributes(page, failing, 'data-cause');
  await page.locator(`${failing} a`).first().click();
  const answer = page.locator(`[data-testid=answer][data-cause=${cause}]`);
  await answer.waitFor();

  await slider(page).press('Home');
  await answer.waitFor({ state: 'detached' });
  await slider(page).fill(String(opening + 1));
  await answer.waitFor();
  expect(await second(page)).toBe(opening + 1);
});

it('gives each viewer a position of their own', async () => {
  const first = await visitPaused();
  await slider(first).press('Home');
  await expect.poll(() => first.locator(failing).count(), patiently).toBe(0);

  const other = await visit();
  const opening = await second(other);
  await expect.poll(() => second(other), patiently).toBeGreaterThan(opening);
  expect([await second(first), await first.locator(failing).count()]).toEqual([0, 0]);
});

it('keeps its position when the server restarts', async () => {
  const page = await visitPaused();
  const earlier = (await second(page)) - 3;
  await slider(page).fill(String(earlier));
  await whyz.stop();
  await page.getByTestId('stale-notice').waitFor();
  whyz = await startWhyz(['--demo', '--port', new URL(whyz.url).port]);
  await page.getByTestId('stale-notice').waitFor({ state: 'detached' });
  expect(await second(page)).toBe(earlier);
  expect(await page.getByRole('button', { name: 'Play' }).count()).toBe(1);
});
