import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import type { RunningWhyz } from '../e2e/whyz';
import { asLiveCluster, outage } from './as-live';
import { changeDetail, deleted } from './changed-views';
import { launchBrowser } from './chromium';
import { demo, findController, isCrashing } from './demo';
import { pausedAt, startReplay } from './replay';
import { param } from './watched-page';

const { key, at } = findController(isCrashing);
const iso = (time: number) => new Date(time).toISOString();

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  [browser, whyz] = await Promise.all([launchBrowser(), startReplay(demo)]);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

async function visit(path: string, before: (page: Page) => Promise<void> = asLiveCluster): Promise<Page> {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await before(page);
  await page.goto(whyz.url + path);
  return page;
}

const isLive = (page: Page) => page.locator('[data-testid=freshness][data-state=live]').waitFor();
const showsPast = (page: Page, time: number) =>
  page.locator(`[data-testid=past-notice] time[datetime="${iso(time)}"]`).waitFor();

it('goes to a typed time, keeps it through links and steps, and undoes each with Back', async () => {
  const page = await visit('/');
  await page.getByRole('button', { name: 'Look at an earlier time' }).click();
  await page.getByLabel(/^Time \(/).fill('teatime');
  await page.keyboard.press('Enter');
  await page.getByText('or an RFC 3339 time').waitFor();
  await page.getByLabel(/^Time \(/).fill(iso(at));
  await page.keyboard.press('Enter');
  await showsPast(page, at);
  expect(await page.title()).toMatch(/^Past, /);
  expect(await page.getByTestId('freshness').innerText()).toContain('Past');

  await page.locator(`[data-key="${key}"] a`).click();
  await page.getByTestId('answer').waitFor();
  expect(await param(page, 'at')).toBe(iso(at));
  await page.getByRole('button', { name: '−10s' }).click();
  await showsPast(page, at - 10_000);

  await page.getByRole('button', { name: 'Back to live' }).click();
  await isLive(page);
  expect([await param(page, 'at'), await page.getByTestId('past-notice').count()]).toEqual([null, 0]);
  await page.goBack();
  await showsPast(page, at - 10_000);
  await page.goBack();
  await showsPast(page, at);
  await page.goBack();
  await page.getByTestId('crash-history').waitFor();
  await page.goBack();
  await isLive(page);
});

it('never says Live under an address of the past, and exports that moment', async () => {
  const page = await visit(pausedAt('/', at), async (fresh) => {
    await asLiveCluster(fresh);
    await fresh.addInitScript(`new MutationObserver(() => {
      if (document.querySelector('[data-state=live]')) window.saidLive = true;
    }).observe(document, { subtree: true, childList: true, attributes: true })`);
    await fresh.route('**/api/export*', (route) =>
      route.fulfill({ body: '', headers: { 'Whyz-Runs-Left-Out': '24' } }),
    );
  });
  await showsPast(page, at);
  expect(await page.evaluate('window.saidLive')).toBeUndefined();

  const [request] = await Promise.all([
    page.waitForRequest(/api\/export/),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  expect(new URL(request.url()).searchParams.get('at')).toBe(iso(at));
  expect(await page.getByTestId('export-partial').innerText()).toContain('leaves out 24 runs');
});

it('tells an outage of the past from one of the present, and leads out of it', async () => {
  const page = await visit(pausedAt('/', outage.from + 500));
  expect(await page.getByTestId('missing-moment').innerText()).toContain('not observed');
  expect(await page.locator('body').innerText()).not.toMatch(/Retrying|Stale/);
  await page.getByRole('button', { name: /^Go to after/ }).click();
  await page.getByTestId('missing-moment').waitFor({ state: 'detached' });
  expect(await param(page, 'at')).toBe(iso(outage.to + 1000));
});

it.each([
  ['teatime', 'cannot be read'],
  ['2999-01-01T00:00:00Z', 'still to come'],
])('shows the present for at=%s, and says why', async (text, why) => {
  const page = await visit(`/?at=${text}`);
  expect(await page.getByTestId('bad-moment').innerText()).toContain(why);
  await isLive(page);
});

it('keeps the evidence of a deleted workload, without its countdowns and advice', async () => {
  const running = findController(
    (detail) => isCrashing(detail) && detail.deadline && detail.cause?.nextSteps[0],
  );
  const page = await visit(pausedAt(`/controller/?id=${running.key}`, running.at), (fresh) =>
    changeDetail(fresh, deleted),
  );
  expect(await page.getByTestId('gone-notice').innerText()).toContain('was deleted');
  expect(await page.title()).toContain('(deleted)');
  const answer = await page.getByTestId('answer').innerText();
  expect(answer).toMatch(/^As last seen[^]*Evidence/i);
  expect(answer).not.toMatch(/Next steps|pods? ready/);
  expect(await page.getByTestId('countdown').count()).toBe(0);
});
