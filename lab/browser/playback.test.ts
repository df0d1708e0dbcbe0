import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { demo, findController, isCrashing } from './demo';
import { pausedAt } from './replay';
import { openPage, param } from './watched-page';

const patiently = { timeout: 20_000 };
const failing = '[data-testid=controller-row][data-verdict=failing][data-cause]';
const { key, cause, at } = findController(isCrashing);
/** In seconds, as the slider counts. */
const crashed = Math.ceil((at - demo.header.startsAt) / 1000);

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  browser = await launchBrowser();
  whyz = await startWhyz(['--demo']);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

const slider = (page: Page) => page.getByRole('slider', { name: 'Time in the recording' });
const second = async (page: Page) => Number(await slider(page).inputValue());
const momentOf = (page: Page) => param(page, 'at');
const iso = (seconds: number) => new Date(demo.header.startsAt + seconds * 1000).toISOString();

async function visit(url = pausedAt(whyz.url, demo.header.startsAt + crashed * 1000)): Promise<Page> {
  const { page } = await openPage(browser, url);
  onTestFinished(() => page.close());
  await slider(page).waitFor();
  return page;
}

it('opens paused at the moment in its URL, and plays on from there at the chosen speed', async () => {
  const page = await visit();
  expect(await second(page)).toBe(crashed);
  await slider(page).press('Home');
  await page.getByLabel('Speed').selectOption('16');
  await page.getByRole('button', { name: 'Play' }).click();
  expect(await momentOf(page)).toBeNull();
  await expect.poll(() => second(page), patiently).toBeGreaterThan(20);
  expect(await page.getByLabel('Speed').inputValue()).toBe('16');

  await page.goBack();
  await expect.poll(() => second(page), patiently).toBe(0);
  expect(await page.getByRole('button', { name: 'Play' }).count()).toBe(1);
});

it('plays when its URL names no moment, and names the moment once paused', async () => {
  const page = await visit(`${whyz.url}/?at=teatime`);
  await page.getByRole('button', { name: 'Pause' }).press('Enter');
  expect(await momentOf(page)).toBe(
    await page.getByTestId('playhead').locator('time').getAttribute('datetime'),
  );
});

it('keeps the moment across pages, and undoes a seek with Back', async () => {
  const page = await visit();
  await page.locator(`${failing}[data-key="${key}"] a`).click();
  const answer = page.locator(`[data-testid=answer][data-cause=${cause?.id}]`);
  await answer.waitFor();
  expect(await momentOf(page)).toBe(iso(crashed));

  await slider(page).press('Home');
  await slider(page).press('ArrowRight');
  await answer.waitFor({ state: 'detached' });
  expect(await momentOf(page)).toBe(iso(1));
  await page.goBack();
  await answer.waitFor();
  expect(await second(page)).toBe(crashed);
  await page.goForward();
  await expect.poll(() => second(page), patiently).toBe(1);
});

it('stays paused after Back to a page that was left while playing', async () => {
  const page = await visit(whyz.url);
  await page.locator('[data-testid=controller-row] a').first().click();
  await page.getByTestId('answer').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
  const moment = await momentOf(page);
  await page.goBack();
  await page.getByTestId('crash-history').waitFor();
  expect(await momentOf(page)).toBe(moment);
  expect(await page.getByRole('button', { name: 'Play' }).count()).toBe(1);
});

it('gives each viewer a position of their own', async () => {
  const first = await visit();
  await slider(first).press('Home');
  await expect.poll(() => first.locator(failing).count(), patiently).toBe(0);

  const other = await visit();
  await other.locator(failing).first().waitFor();
  expect([await second(first), await first.locator(failing).count()]).toEqual([0, 0]);
});

it('keeps its position when the server restarts', async () => {
  const page = await visit();
  await slider(page).fill(String(crashed - 3));
  await whyz.stop();
  await page.getByTestId('stale-notice').waitFor();
  whyz = await startWhyz(['--demo', '--port', new URL(whyz.url).port]);
  await page.getByTestId('stale-notice').waitFor({ state: 'detached' });
  expect(await second(page)).toBe(crashed - 3);
  expect(await page.getByRole('button', { name: 'Play' }).count()).toBe(1);
});
