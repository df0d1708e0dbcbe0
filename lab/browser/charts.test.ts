import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Player } from '../../server/feed/player';
import { changeDetail, forecastBasis, slowSync, type Change } from './changed-views';
import { launchBrowser } from './chromium';
import { demo, diedSyncing, findController } from './demo';
import { screens, startStage, type Screen, type Stage } from './screens';
import { attributes } from './watched-page';

const charts = ['sync-chart', 'queue-chart', 'crash-chart'];
const timedOut = findController(diedSyncing);

let browser: Browser;
let stage: Stage;

beforeAll(async () => {
  [browser, stage] = await Promise.all([launchBrowser(), startStage()]);
});

afterAll(() => Promise.all([browser.close(), stage.stop()]));

function inDemo({ key, at }: { key: string; at: number }, change?: Change): Screen {
  return {
    recording: 'demo',
    path: `/controller/?id=${key}`,
    at,
    ready: '[data-testid=crash-chart]',
    before: change && ((page) => changeDetail(page, change)),
  };
}

async function show(screen: Screen | undefined): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await stage.show(page, screen!);
  await page.evaluate(() => document.fonts.ready);
  return page;
}

const boxOf = async (locator: Locator) => (await locator.boundingBox())!;

/** Which of the headline, the first step, the first evidence and the charts are not wholly on the first screen. */
async function cutOff(page: Page): Promise<string[]> {
  const answer = page.getByTestId('answer');
  const parts: [string, Locator][] = [
    ['headline', answer.locator('h2')],
    ['step', answer.locator('> div ol > li').first()],
    ['evidence', answer.locator('> div ul > li').first()],
    ...charts.map((id): [string, Locator] => [id, page.getByTestId(id)]),
  ];
  const cut: string[] = [];
  for (const [name, part] of parts) {
    // A healthy controller has no step, and no evidence.
    if ((name === 'step' || name === 'evidence') && (await part.count()) === 0) continue;
    const { y, height } = await boxOf(part);
    if (y < 0 || y + height > page.viewportSize()!.height) cut.push(name);
  }
  return cut;
}

describe('the first screen, at 1440 by 900', () => {
  const player = new Player(demo, false);
  const at = Math.round((demo.header.opensAt + demo.header.endsAt) / 2);
  player.seek(at, 0);
  const inTrouble = player
    .current()
    .model.entries(at)
    .filter(({ verdict }) => verdict !== 'healthy');

  it.each(inTrouble)('holds the answer and the three charts of $key', async ({ key }) => {
    const page = await show(inDemo({ key, at }));
    await page.getByRole('slider', { name: 'Time in the recording' }).waitFor();
    expect(await page.getByTestId('answer').locator('> div li').count()).toBeGreaterThan(0);
    expect(await cutOff(page)).toEqual([]);
  });

  it.each(['crowded controller', 'blocked writes', 'failing reconciles'])(
    'holds them for: %s',
    async (name) => {
      expect(await cutOff(await show(screens[name]))).toEqual([]);
    },
  );

  it('holds the fullest charts, and not once they are unfolded', async () => {
    const page = await show(screens.forecast);
    expect(await cutOff(page)).toEqual([]);
    await page.getByRole('button', { name: 'Show all 16 informers' }).click();
    expect(await cutOff(page)).toContain('crash-chart');
  });

  it('draws the charts and the timeline on one axis', async () => {
    const page = await show(inDemo(timedOut));
    const ticksOf = (id: string) =>
      page
        .getByTestId(id)
        .locator('[role=group] > [aria-hidden] > span')
        .evaluateAll((ticks) => ticks.map((tick) => [tick.textContent, tick.getBoundingClientRect().x]));
    const ticks = await ticksOf('timeline');
    expect(ticks.length).toBeGreaterThan(2);
    for (const id of charts) expect(await ticksOf(id)).toEqual(ticks);
  });

  it('folds the later steps and evidence until asked', async () => {
    const answer = (await show(inDemo(timedOut))).getByTestId('answer');
    await answer.getByRole('button', { name: /more steps?$/ }).click();
    await answer.getByRole('button', { name: /more items?$/ }).click();
    expect(await answer.locator('> div ol > li').count()).toBe(timedOut.cause?.nextSteps.length);
    expect(await answer.locator('> div ul > li').count()).toBe(timedOut.cause?.evidence.length);
  });

  it('gives a chart with no signal one line, which says how to get it', async () => {
    const detail = findController(({ focus }) => focus?.queues.basis === 'unknown' && focus.queues.remedy);
    const { queues } = detail.focus!;
    const chart = (await show(inDemo(detail))).getByTestId('queue-chart');
    expect((await boxOf(chart)).height).toBeLessThan(42);
    expect(await chart.innerText()).toContain(queues.basis === 'unknown' && queues.remedy?.text);
  });

  it('keeps the charts in place when a run with nothing to draw is chosen', async () => {
    const blank: Change = ({ focus }) => {
      if (focus && focus.id !== timedOut.focus?.id)
        focus.sync = focus.queues = { basis: 'unknown', value: null, why: 'Too soon.', remedy: null };
    };
    const page = await show(inDemo(timedOut, blank));
    await page.locator('path[data-series=depth]').first().waitFor({ state: 'attached' });
    const tops = () => Promise.all(charts.map(async (id) => (await boxOf(page.getByTestId(id))).y));
    const before = await tops();
    await page.getByTestId('crash-chart').getByRole('button', { pressed: false }).first().click();
    await page.getByTestId('sync-chart').getByText('Not visible').waitFor();
    expect(await tops()).toEqual(before);
  });
});

describe('the sync chart', () => {
  it.each([
    [100_000, /inferred\s+Likely to time out: ConfigMap needs about 3m 20s more, 1m 40s past the timeout/],
    [-30_000, /inferred\s+Likely to make it: ConfigMap needs about 1m 10s more, 30 s before the timeout/],
  ])('draws a forecast that ends %i ms from the timeout', async (lateByMs, words) => {
    const chart = (await show(inDemo(timedOut, slowSync(lateByMs)))).getByTestId('sync-chart');
    expect(await chart.locator('[data-mark=forecast]').innerText()).toMatch(words);
    expect(await chart.innerText()).toContain(forecastBasis);
    const bar = await boxOf(chart.locator('[data-mark=forecast] rect'));
    const due = await boxOf(chart.locator('[data-mark=deadline-line]'));
    expect(Math.sign(bar.x + bar.width - due.x)).toBe(Math.sign(lateByMs));
  });

  it('does not promise an end that has passed', async () => {
    const page = await show(inDemo(timedOut, slowSync(-110_000)));
    expect(await page.locator('[data-mark=forecast]').innerText()).toContain('longer than forecast');
  });

  it('leaves the forecast of another run to the answer', async () => {
    const page = await show(
      inDemo(timedOut, (detail, now) => {
        const focus = structuredClone(detail.focus);
        slowSync(0)(detail, now);
        Object.assign(detail, { focus, syncAttempt: 'crash 1' });
      }),
    );
    expect(await page.locator('[data-testid=answer] [data-mark=forecast]').innerText()).toMatch(
      /Forecast in run 2.*inferred.*ConfigMap needs about.*now 5,500/s,
    );
    expect(await page.locator('[data-testid=sync-chart] [data-mark=forecast]').count()).toBe(0);
  });

  it('keeps the unsynced in the order given, across controllers', async () => {
    const page = await show(screens.forecast);
    const sources = await attributes(page, '[data-mark=informer]', 'data-source');
    expect(sources).toEqual(['ConfigMap', 'Secret', 'Kind0', 'Kind1']);
  });

  it('marks the informer that timed out, and draws no curve without sync times', async () => {
    const chart = (await show(screens['timed-out informer'])).getByTestId('sync-chart');
    expect(await chart.locator('[data-timed-out]').innerText()).toMatch(/ConfigMap.*timed out/s);
    expect(await chart.innerText()).toContain('Timed out on ConfigMap');
    expect(await chart.locator('[data-series]').count()).toBe(0);
  });

  it('has a spinner only while the run lives', async () => {
    const spinners = (page: Page) => page.locator('[data-testid=sync-chart] .tabler-icon-progress').count();
    const unblamed: Change = ({ focus }) => focus?.sync.value?.lanes.forEach((lane) => delete lane.timedOut);
    expect(await spinners(await show(screens.forecast))).toBeGreaterThan(0);
    expect(await spinners(await show(inDemo(timedOut, unblamed)))).toBe(0);
  });
});

it('says where a queue’s numbers came from, and how old they are', async () => {
  const page = await show(screens.forecast);
  expect(await page.getByTestId('queue-chart').innerText()).toContain(
    'from Prometheus at monitoring/prometheus, 12 s old',
  );
});

it('folds the footer to a sentence on what whyz reads', async () => {
  const page = await show(
    inDemo(timedOut, ({ focus }) => {
      const metrics = focus?.signals.find(({ signal }) => signal === 'metrics');
      if (metrics) metrics.route = 'prometheus';
    }),
  );
  const footer = page.getByTestId('background');
  expect(await footer.innerText()).toMatch(/whyz reads .*its metrics from Prometheus/);
  expect(await footer.innerText()).not.toContain(timedOut.focus?.image);
  await footer.locator('summary').click();
  expect(await footer.innerText()).toContain(`This run uses ${timedOut.focus?.image}`);
});

it('gives the crashes from before whyz was watching one bar of the overview', async () => {
  const chart = (await show(screens['late overview'])).getByTestId('crash-history');
  expect(await chart.innerText()).toMatch(/the first bar holds \d+ from before whyz was watching/);
  const hatched = await boxOf(chart.locator('[data-mark=unobserved]'));
  expect(hatched.width).toBeLessThan((await boxOf(chart)).width / 5);
});
