import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import type { ControllerDetail } from '../../lib/view/detail';
import { verdicts, type Verdict } from '../../lib/view/entry';
import { Player } from '../../server/feed/player';
import { demoPath } from '../../server/recording/demo';
import { readRecording } from '../../server/recording/read';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { attributes, openPage, type WatchedPage } from './watched-page';

const patiently = { timeout: 20_000 };
const rows = '[data-testid=controller-row]';
const demo = await readRecording(demoPath);
const atOpening = new Player(demo, false, () => 0).current().board.entries(demo.header.opensAt);

let browser: Browser;
let whyz: RunningWhyz;
let opened: WatchedPage | undefined;

beforeAll(async () => {
  browser = await launchBrowser();
  whyz = await startWhyz(['--demo']);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

afterEach(async () => {
  const problems = [...(opened?.problems ?? [])];
  await opened?.page.close();
  expect(problems).toEqual([]);
});

async function visit(path: string, at: number = demo.header.opensAt + 1000, width?: number): Promise<Page> {
  opened = await openPage(browser, whyz.url + path, width);
  const slider = opened.page.getByRole('slider');
  await slider.fill(String(Math.floor((at - demo.header.startsAt) / 1000)));
  await slider.blur();
  return opened.page;
}

/** Picks by what a controller shows, so that a new demo needs no new tests. `at` is just after it first does. */
function findController(wanted: (detail: ControllerDetail) => unknown): ControllerDetail & { at: number } {
  const player = new Player(demo, false);
  for (let at = demo.header.opensAt; at < demo.header.endsAt; at += 1000) {
    player.seek(at, 0);
    const { board } = player.current();
    for (const { key } of board.entries(at)) {
      const detail = board.detail(key, null, at);
      if (detail && wanted(detail)) return { ...detail, at: at + 1000 };
    }
  }
  throw new Error(`The demo has no controller for: ${wanted.toString()}`);
}

const pageOf = ({ key, focus }: ControllerDetail) =>
  `/controller/?id=${key}&attempt=${encodeURIComponent(focus?.id ?? '')}`;
const param = (page: Page, name: string) => new URL(page.url()).searchParams.get(name);
const crashing = (detail: ControllerDetail) => detail.cause && detail.crashes.length > 0;

describe('the overview', () => {
  it('says that it is a recording, and puts the number failing in the title', async () => {
    const page = await visit('/');
    expect(await page.getByTestId('recording-notice').innerText()).toContain('--kubeconfig');
    expect(await page.getByTestId('freshness').getAttribute('data-state')).toBe('recording');
    expect(await page.title()).toMatch(/^\d+ failing/);
  });

  it('lists the worst first, and folds the healthy away until asked', async () => {
    const page = await visit('/');
    await page.getByTestId('healthy-fold').waitFor();
    expect(await attributes(page, rows, 'data-verdict')).not.toContain('healthy');

    await page.getByTestId('healthy-fold').press('Enter');
    await expect.poll(() => page.locator(rows).count(), patiently).toBe(atOpening.length);
    const ranks = (await attributes(page, rows, 'data-verdict')).map((verdict) =>
      verdicts.indexOf(verdict as Verdict),
    );
    expect(ranks).toEqual(ranks.toSorted());
    expect(ranks[0]).toBe(0);
  });

  it('filters from the keyboard, and keeps the filter in the URL', async () => {
    const { key, at } = findController(crashing);
    const page = await visit('/', at);
    await page.locator(rows).first().waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type(key);
    await expect.poll(() => attributes(page, rows, 'data-key'), patiently).toEqual([key]);
    expect(param(page, 'q')).toBe(key);

    await page.reload();
    await expect.poll(() => attributes(page, rows, 'data-key'), patiently).toEqual([key]);
    await page.getByLabel('Filter controllers').fill('nothing-is-called-this');
    await page.getByTestId('no-match').waitFor();
  });

  it('filters by the cause of a clicked bar, until Back', async () => {
    const page = await visit('/');
    const bar = page.locator('[data-testid=crash-history] rect[data-cause]').first();
    await bar.click();
    await page.getByLabel(/^Remove filter: Cause/).waitFor();
    const cause = param(page, 'cause');
    const affected = atOpening.filter(
      (entry) => entry.cause?.id === cause || entry.crashes.some((crash) => crash.cause === cause),
    );
    expect((await attributes(page, rows, 'data-key')).toSorted()).toEqual(
      affected.map(({ key }) => key).toSorted(),
    );

    await page.goBack();
    await page.getByTestId('healthy-fold').waitFor();
  });
});

describe('a controller’s page', () => {
  it('opens from its row, chooses an attempt, and goes Back step by step', async () => {
    const { key, cause, at } = findController(crashing);
    const page = await visit('/', at);
    await page.locator(`${rows}[data-key="${key}"] a`).click();
    expect(await page.getByTestId('answer').getAttribute('data-cause')).toBe(cause?.id);

    await page.locator('[data-testid=attempt][data-state=crashed]').first().click();
    await expect
      .poll(() => page.getByTestId('focus').getAttribute('data-attempt'), patiently)
      .toBe(param(page, 'attempt'));
    await page.goBack();
    expect([param(page, 'id'), param(page, 'attempt')]).toEqual([key, null]);
    await page.goBack();
    await page.getByTestId('crash-history').waitFor();
  });

  it('leads from evidence to its line in the log', async () => {
    const { key, at } = findController(({ cause }) => cause?.evidence.some(({ line }) => line !== undefined));
    const page = await visit(`/controller/?id=${key}`, at);
    await page.getByTestId('evidence-link').first().click();
    const line = page.locator(`[data-line="${param(page, 'line')}"]:focus`);
    expect(await line.getAttribute('data-evidence')).toBe('true');
  });

  it('draws phases, sync steps and a lane for a failing source', async () => {
    const detail = findController(({ focus }) =>
      focus?.sync.value?.lanes.some((lane) => lane.state === 'failing'),
    );
    const failing = detail.focus?.sync.value?.lanes.find((lane) => lane.state === 'failing');
    const page = await visit(pageOf(detail), detail.at);
    await page.locator('path[data-series=started]').first().waitFor({ state: 'attached' });
    expect(await attributes(page, 'rect[data-mark=lane-span][data-state=failing]', 'data-source')).toContain(
      failing?.source,
    );
    expect(await attributes(page, 'rect[data-mark=phase]', 'data-phase')).toContain('sync');
  });

  it('draws a queue with its limit, and moves one cursor through the charts', async () => {
    const detail = findController(({ focus }) => focus?.queues.value?.[0]?.limit.value?.kind === 'hard');
    const page = await visit(pageOf(detail), detail.at);
    const chart = page.getByTestId('queue-chart');
    expect(await chart.locator('[data-mark=limit]').getAttribute('data-items')).toBe(
      String(detail.focus?.queues.value?.[0]?.limit.value?.items),
    );
    expect(await chart.locator('path[data-series=depth]').first().getAttribute('d')).toMatch(/^M.+L/);

    await chart.getByRole('group', { name: /^Depth of queue/ }).press('ArrowRight');
    await chart.getByTestId('chart-tooltip').waitFor();
    expect(await page.getByTestId('timeline').locator('[data-mark=cursor]').count()).toBe(1);
  });

  it('draws crashes by cause, and fits a phone', async () => {
    const detail = findController(crashing);
    const page = await visit(pageOf(detail), detail.at, 390);
    await expect
      .poll(() => attributes(page, 'rect[data-mark=crash]', 'data-cause'), patiently)
      .toContain(detail.crashes[0]?.cause);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  });

  it('says so when there is no such controller', async () => {
    const page = await visit('/controller/?id=no/Deployment/<b>such</b>');
    expect(await page.getByTestId('no-such-controller').innerText()).toContain('no/Deployment/<b>such</b>');
  });
});
