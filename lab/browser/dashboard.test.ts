import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { ControllerDetail } from '../../lib/view/detail';
import { verdicts, type Verdict } from '../../lib/view/entry';
import { causeLabels } from '../../lib/view/finding';
import { Player } from '../../server/feed/player';
import { startWhyz, type RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { crowdedRecording } from './crowded-recording';
import { demo, findController, isCrashing } from './demo';
import { pausedAt, startReplay } from './replay';
import { attributes, openPage, param, type WatchedPage } from './watched-page';

const patiently = { timeout: 20_000 };
const rows = '[data-testid=controller-row]';
const atOpening = new Player(demo, false, () => 0).current().model.entries(demo.header.opensAt);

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

async function visit(path: string, at: number = demo.header.opensAt, width?: number): Promise<Page> {
  opened = await openPage(browser, pausedAt(whyz.url + path, at), width);
  return opened.page;
}

const pageOf = ({ key, focus }: ControllerDetail) =>
  `/controller/?id=${key}&attempt=${encodeURIComponent(focus?.id ?? '')}`;

/** `innerText` would run neighbouring tags together. */
function spacedText(element: Element): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = '';
  while (walker.nextNode()) text += ` ${walker.currentNode.textContent}`;
  return text;
}

describe('the overview', () => {
  it('says that it is a recording, and puts the number failing in the title', async () => {
    const page = await visit('/');
    expect(await page.getByTestId('recording-notice').innerText()).toContain('--kubeconfig');
    expect(await page.getByTestId('freshness').getAttribute('data-state')).toBe('recording');
    const failing = atOpening.filter(({ verdict }) => verdict === 'failing');
    expect(await page.title()).toBe(`${failing.length} failing · ${demo.header.cluster} · whyz`);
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
    const { key, at } = findController(isCrashing);
    const page = await visit('/', at);
    await page.locator(rows).first().waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type(key);
    await expect.poll(() => attributes(page, rows, 'data-key'), patiently).toEqual([key]);
    expect(await param(page, 'q')).toBe(key);

    await page.reload();
    await expect.poll(() => attributes(page, rows, 'data-key'), patiently).toEqual([key]);
    await page.getByLabel('Filter controllers').fill('nothing-is-called-this');
    await page.getByTestId('no-match').waitFor();
  });

  it('finds a row by each word that it shows, and by namespace/name', async () => {
    const page = await visit('/?healthy=shown');
    await expect.poll(() => page.locator(rows).count(), patiently).toBe(atOpening.length);
    const texts = new Map<string, string>();
    for (const { key } of atOpening)
      texts.set(key, await page.locator(`[data-key="${key}"]`).evaluate(spacedText));
    for (const { key, namespace, name } of atOpening) {
      const words = texts.get(key)?.replace(/[·\s]+/g, ' ');
      await page.getByLabel('Filter controllers').fill(`${namespace}/${name} ${words}`);
      await expect.poll(() => attributes(page, rows, 'data-key'), patiently).toEqual([key]);
    }
  });

  it('keeps the other filters when a verdict is chosen, and undoes each with Back', async () => {
    const cause = atOpening[0]?.cause?.id;
    const page = await visit(`/?cause=${cause}`);
    const box = page.getByLabel('Filter controllers');
    const filters = async () => [
      await param(page, 'cause'),
      await box.inputValue(),
      await param(page, 'verdict'),
    ];
    await box.pressSequentially('operator');
    await page.getByTestId('verdict-counts').getByRole('link', { name: 'failing' }).click();
    await expect.poll(filters, patiently).toEqual([cause, 'operator', 'failing']);
    await box.press('Escape');
    for (const step of [
      ['operator', 'failing'],
      ['operator', null],
      ['', null],
    ]) {
      await page.goBack();
      await expect.poll(filters, patiently).toEqual([cause, ...step]);
    }
  });

  it('draws every match of a filter, however many', async () => {
    const recording = crowdedRecording(70);
    const crowded = await startReplay(recording);
    onTestFinished(async () => void (await crowded.stop()));
    opened = await openPage(browser, pausedAt(crowded.url, recording.header.opensAt));
    const { page } = opened;
    await page.getByLabel('Filter controllers').fill('Deployment/other');
    await expect.poll(() => page.locator(rows).count(), patiently).toBe(70);
  });

  it('counts the crashes of a bar under the pointer', async () => {
    const page = await visit('/');
    const [first] = atOpening.flatMap(({ crashes }) => crashes).sort((a, b) => a.at - b.at);
    await page.locator(`[data-testid=crash-history] rect[data-cause=${first!.cause}]`).first().hover();
    expect(await page.getByTestId('chart-tooltip').innerText()).toContain(causeLabels[first!.cause]);
  });

  it('steps through the bars with the keyboard', async () => {
    const chart = (await visit('/')).getByRole('application', { name: 'Crashes by cause' });
    const tooltip = chart.getByTestId('chart-tooltip');
    const crashes = atOpening.flatMap(({ crashes }) => crashes).sort((a, b) => a.at - b.at);
    await chart.focus();
    const first = await tooltip.innerText();
    expect(first).toContain(causeLabels[crashes[0]!.cause]);
    await chart.press('ArrowRight');
    await expect.poll(() => tooltip.innerText(), patiently).not.toBe(first);
    await chart.press('End');
    await expect.poll(() => tooltip.innerText(), patiently).toContain(causeLabels[crashes.at(-1)!.cause]);
    await chart.press('Escape');
    await tooltip.waitFor({ state: 'detached' });
  });

  it('draws the causes that it knows before the survey ends, and says that more may come', async () => {
    const crowded = crowdedRecording(3);
    const observations = crowded.observations.filter(({ type }) => type !== 'surveyed');
    const surveying = await startReplay({ ...crowded, observations });
    onTestFinished(async () => void (await surveying.stop()));
    opened = await openPage(browser, pausedAt(surveying.url, crowded.header.opensAt));
    await opened.page.locator(`${rows}[data-cause]`).first().waitFor();
    expect(await opened.page.locator('h1 + [role=status]').innerText()).toContain('still examining');
  });

  it('shows times in the browser’s zone or in UTC, and remembers which', async () => {
    const page = await browser.newPage({ timezoneId: 'Asia/Kathmandu' });
    onTestFinished(() => page.close());
    await page.goto(pausedAt(whyz.url, demo.header.opensAt));
    const time = page.getByTestId('playhead').locator('time');
    const clock = (minutes: number) =>
      new Date(demo.header.opensAt + minutes * 60_000).toISOString().slice(11, 19);
    expect(await time.innerText()).toBe(clock(5 * 60 + 45));

    await page.getByRole('radio', { name: 'Local' }).press('ArrowRight');
    await expect.poll(() => time.innerText(), patiently).toBe(clock(0));
    await page.reload();
    await expect.poll(() => time.innerText(), patiently).toBe(clock(0));
  });

  it('offers every current cause as a filter, also one that has crashed nothing', async () => {
    const { key, cause, at } = findController(({ cause, crashes }) => cause && crashes.length === 0);
    const page = await visit('/', at);
    await page.getByLabel('Filter by cause').selectOption(cause!.id);
    const causes = async () => new Set(await attributes(page, rows, 'data-cause'));
    await expect.poll(causes, patiently).toEqual(new Set([cause?.id]));
    expect(await attributes(page, rows, 'data-key')).toContain(key);
    await page.getByLabel('Filter by cause').selectOption('');
    expect(await param(page, 'cause')).toBeNull();
  });

  it('gives a row in trouble its sync or its queue', async () => {
    const syncing = findController(({ cause, sync }) => cause && sync.value?.pending[0]?.error);
    const page = await visit('/', syncing.at);
    const meter = page.locator(`[data-key="${syncing.key}"] [data-mark=sync-meter]`);
    expect(await meter.innerText()).toContain(`Not synced: ${syncing.sync.value?.pending[0]?.source}`);
    expect(await meter.locator('i').count()).toBe(syncing.sync.value?.started);

    const full = findController(({ cause, queues }) => cause?.id === 'queue-full' && queues[0]?.recent[1]);
    await page.goto(pausedAt(whyz.url, full.at));
    await page.locator(`[data-key="${full.key}"] [data-mark=queue-sparkline] svg`).waitFor();
  });

  it('draws crashes over the time that whyz has seen, and no more', async () => {
    const chart = (await visit('/')).getByTestId('crash-history');
    await chart.locator('rect[data-cause]').first().waitFor();
    expect(await chart.innerText()).toMatch(/since \d\d:\d\d/);
    expect(await chart.locator('[data-mark=unobserved]').count()).toBe(0);
  });

  it('filters by the cause of a clicked bar, until Back', async () => {
    const page = await visit('/');
    const bar = page.locator('[data-testid=crash-history] rect[data-cause]').first();
    await bar.click();
    await page.getByLabel(/^Remove filter: Cause/).waitFor();
    const cause = await param(page, 'cause');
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
    const { key, cause, at } = findController(isCrashing);
    const page = await visit('/', at);
    await page.locator(`${rows}[data-key="${key}"] a`).click();
    expect(await page.getByTestId('answer').getAttribute('data-cause')).toBe(cause?.id);

    await page.locator('[data-testid=attempt][data-state=crashed]').first().click();
    await expect
      .poll(() => page.getByTestId('focus').getAttribute('data-attempt'), patiently)
      .toBe(await param(page, 'attempt'));
    await page.goBack();
    expect([await param(page, 'id'), await param(page, 'attempt')]).toEqual([key, null]);
    await page.goBack();
    await page.getByTestId('crash-history').waitFor();
  });

  it('is reached, and its attempts are chosen, with the keyboard alone', async () => {
    const { key, at } = findController(isCrashing);
    const page = await visit('/', at);
    await page.locator(rows).first().waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.locator('main:focus').waitFor();
    await page.keyboard.press('/');
    await page.keyboard.type(key);
    await expect.poll(() => attributes(page, rows, 'data-key'), patiently).toEqual([key]);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    await page.getByTestId('attempts').waitFor();

    const attempt = page.locator('[data-testid=attempt]:focus');
    for (let stops = 0; stops < 60 && (await attempt.count()) === 0; stops++)
      await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    expect(await param(page, 'attempt')).toBe(await attempt.getAttribute('data-attempt'));
    await page.goBack();
    await page.goBack();
    expect(await page.getByLabel('Filter controllers').inputValue()).toBe(key);
  });

  it('leads from evidence to its line in the log', async () => {
    const { key, at } = findController(({ cause }) => cause?.evidence.some(({ line }) => line !== undefined));
    const page = await visit(`/controller/?id=${key}`, at);
    await page.getByTestId('evidence-link').first().click();
    const line = page.locator(`[data-line="${await param(page, 'line')}"]:focus`);
    expect(await line.getAttribute('data-evidence')).toBe('true');
  });

  it('searches the log from the keyboard, and keeps the search in the URL', async () => {
    const { key, at } = findController(({ focus }) => focus?.sync.value?.lanes.length);
    const page = await visit(`/controller/?id=${key}`, at);
    const lines = page.locator('[data-line]');
    await lines.first().waitFor();
    const texts = await lines.allInnerTexts();
    const matching = texts.filter((text) => text.includes('EventSource'));
    expect(matching.length).toBeLessThan(texts.length);

    await page.keyboard.press('/');
    await page.keyboard.type('Starting EventSource');
    await expect.poll(() => lines.allInnerTexts(), patiently).toEqual(matching);
    await page.reload();
    await lines.first().waitFor();
    expect(await lines.allInnerTexts()).toEqual(matching);

    await page.keyboard.press('/');
    await page.keyboard.press('Escape');
    await expect.poll(() => lines.count(), patiently).toBe(texts.length);
    expect(await param(page, 'q')).toBeNull();
  });

  it('does not count the linked line as a match', async () => {
    const detail = findController(({ focus }) => focus?.sync.value?.lanes.length);
    const page = await visit(`${pageOf(detail)}&line=1&q=in-no-line`, detail.at);
    await page.locator('[data-line="1"]').waitFor();
    expect(await page.getByTestId('log').innerText()).toMatch(/\b0 matching[^]*No match in the lines/);
  });

  it('names the run of a figure that is not the charts’, and follows the current run', async () => {
    const detail = findController(
      ({ cause, currentAttempt, syncAttempt, sync: { value: sync } }) =>
        cause &&
        cause.attempt !== currentAttempt &&
        syncAttempt === currentAttempt &&
        sync &&
        sync.synced < sync.started,
    );
    const page = await visit(`/controller/?id=${detail.key}`, detail.at);
    const focus = page.getByTestId('focus');
    expect(await page.getByTestId('answer').innerText()).toMatch(/informers synced in run \d/);
    expect(await focus.innerText()).toContain('earlier run, the one diagnosed');

    await page.getByRole('button', { name: 'Follow the current run' }).click();
    await expect.poll(() => focus.getAttribute('data-attempt'), patiently).toBe(detail.currentAttempt);
    expect(await page.getByTestId('attempt-gone').count()).toBe(0);
    await page.getByRole('button', { name: 'Show the diagnosed run' }).click();
    await expect.poll(() => focus.getAttribute('data-attempt'), patiently).toBe(detail.cause?.attempt);
  });

  it('draws sync steps where the log gives their times', async () => {
    const detail = findController(
      ({ focus }) => focus?.sync.value?.lanes[0] && !focus.sync.value.timesUnknown,
    );
    const page = await visit(pageOf(detail), detail.at);
    await page.locator('path[data-series=started]').first().waitFor({ state: 'attached' });
  });

  it('draws phases and an informer for a failing source', async () => {
    const detail = findController(({ focus }) =>
      focus?.sync.value?.lanes.some((informer) => informer.state === 'failing'),
    );
    const failing = detail.focus?.sync.value?.lanes.find((informer) => informer.state === 'failing');
    const page = await visit(pageOf(detail), detail.at);
    await page.locator('[data-mark=informer]').first().waitFor();
    expect(
      await attributes(page, 'rect[data-mark=informer-span][data-state=failing]', 'data-source'),
    ).toContain(failing?.source);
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
    const detail = findController(isCrashing);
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
