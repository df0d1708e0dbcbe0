import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { goPanic } from '../../lib/testing/lines';
import type { RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { pausedAt, startReplay } from './replay';
import { rolloutRecording } from './rollout-recording';
import { attributes, openPage } from './watched-page';

const recording = rolloutRecording(200);
const patiently = { timeout: 20_000 };
const undo = 'kubectl -n db rollout undo deployment/db-operator --to-revision=7';

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  browser = await launchBrowser();
  whyz = await startReplay(recording);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

async function visit(path: string): Promise<Page> {
  const { page, problems } = await openPage(
    browser,
    pausedAt(`${whyz.url}/${path}`, recording.header.opensAt),
  );
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  return page;
}

const open = (workload: string) => visit(`controller/?id=db/${workload}`);
const textOf = async (page: Page, id: string) =>
  (await page.getByTestId(id).innerText()).replace(/\s+/g, ' ');

async function copySummary(page: Page): Promise<string> {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy summary' }).click();
  await page.getByRole('button', { name: 'Summary copied' }).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

it('puts a stuck rollout under the answer, with what changed and one way back', async () => {
  const page = await open('Deployment/db-operator');
  await page.locator('[data-testid=answer] + [data-testid=rollout]').waitFor();
  expect(await textOf(page, 'answer')).toContain('1/1 pods ready, none of the new revision');
  const [wanted, good] = await page.getByTestId('revision').allInnerTexts();
  expect(wanted).toMatch(/revision 8\s+wanted\s+0\/1 Ready · 1 failing/i);
  expect(good).toMatch(/revision 7\s+last good\s+1\/1 Ready[^]*whyz saw it work/i);
  const changes = await textOf(page, 'changes');
  expect(changes).toContain('db-operator:0.29 → registry.example/db-operator:0.30');
  expect(changes).toContain('512 MiB → 256 MiB');
  expect(await page.locator('pre', { hasText: undo }).count()).toBe(1);

  const countdown = page.getByTestId('rollout').getByTestId('countdown');
  const first = await countdown.innerText();
  expect(first).toMatch(/^7m.* of 10m left$/);
  await page.getByRole('button', { name: 'Play' }).click();
  await expect.poll(() => countdown.innerText(), patiently).not.toBe(first);
});

it('draws the last good start behind this one, and the trend', async () => {
  const page = await open('Deployment/db-operator');
  expect(await textOf(page, 'timeline')).toMatch(/Cache sync .{1,12} was 40 s/);
  expect(await attributes(page, '[data-mark=baseline]', 'data-baseline-phase')).toContain('sync');
  expect(await textOf(page, 'trend')).toMatch(/revision 6 \(1 start\) 13 s.*revision 7 \(1 start\) 41 s/i);
});

it('folds a rollout that went well', async () => {
  const page = await open('Deployment/backup');
  await page.locator('details[data-testid=rollout]').waitFor();
  expect(await page.getByTestId('changes').isVisible()).toBe(false);
  expect(await page.getByTestId('trend').count()).toBe(0);
  await page.locator('[data-testid=rollout] summary').click();
  expect(await page.getByTestId('changes').isVisible()).toBe(true);
  expect(await page.getByTestId('way-back').count()).toBe(0);
});

it('groups many pods by cause, and opens the attempt of a cell', async () => {
  const page = await open('DaemonSet/nic-agent');
  expect(await textOf(page, 'pod-grid')).toContain('All 20 have architecture arm64');
  expect(await textOf(page, 'answer')).toContain('all with architecture arm64');
  expect(await textOf(page, 'answer')).toContain('100 of 200 pods examined');
  const healthy = '[data-testid=pod-group][data-tone=healthy]';
  const cellsOf = (examined: boolean) =>
    page.locator(`${healthy}[data-examined=${examined}]`).getByRole('toolbar').getByRole('button');
  expect([await cellsOf(true).count(), await cellsOf(false).count()]).toEqual([80, 100]);

  // A pod outside the sample opens too.
  const podAt = async (index: number) =>
    (await cellsOf(false).nth(index).getAttribute('title'))!.split(' ')[0];
  await cellsOf(false).nth(5).click();
  await expect.poll(() => textOf(page, 'focus'), patiently).toContain(`${await podAt(5)} `);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Enter');
  await expect.poll(() => textOf(page, 'focus'), patiently).toContain(`${await podAt(4)} `);
});

it('lists few pods, and still says what the failing ones share', async () => {
  const page = await open('DaemonSet/disk-agent');
  expect(await textOf(page, 'attempts')).toContain('Both have architecture arm64');
  expect(await page.getByTestId('pod-grid').count()).toBe(0);
});

async function exportedBy(page: Page): Promise<string> {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  expect(await download.failure()).toBeNull();
  return download.suggestedFilename();
}

it('leads from the banner of a shared failure to the writes that it blocks', async () => {
  const page = await visit('');
  expect(await textOf(page, 'shared-failure')).toContain('2 controllers cannot pull their images');
  const row = (name: string) => page.locator(`[data-key="db/Deployment/${name}"]`).innerText();
  expect(await row('policy')).toContain('blocks writes');
  expect(await row('db-operator')).toContain('Rollout blocked · Revision 8');
  expect(await exportedBy(page)).toMatch(/^whyz-test-\w+\.whyz$/);

  await page.getByTestId('shared-failure').getByRole('link', { name: 'db/policy' }).click();
  await page.getByText('How to let them through').click();
  expect(await textOf(page, 'blocked-writes')).toMatch(/refuses create and update of pods.*kubectl patch/);
});

it('copies a summary that says it is of a recording, and exports', async () => {
  const page = await open('Deployment/db-operator');
  const summary = await copySummary(page);
  expect(summary).toMatch(/Cluster `test` · 2026-03-14 03:03:05 UTC · \*\*a recording, not live/);
  expect(summary).toContain('Cause: Cache sync timeout');
  expect(summary.split(undo)).toHaveLength(2);
  expect(await exportedBy(page)).toMatch(/^whyz-db-Deployment-db-operator-\w+\.whyz$/);
});

it('selects the summary where there is no clipboard', async () => {
  const page = await open('Deployment/db-operator');
  await page.evaluate(() => void Object.defineProperty(navigator, 'clipboard', { value: undefined }));
  await page.getByRole('button', { name: 'Copy summary' }).click();
  expect(await page.locator('textarea:focus').inputValue()).toContain('**FAILING**');
});

it('copies a summary of saved text, which has nothing to export', async () => {
  const page = await visit('explain/');
  const file = { name: 'crash.log', mimeType: 'text/plain', buffer: Buffer.from(goPanic('no pool')) };
  await page.locator('input[type=file]').setInputFiles(file);
  expect(await copySummary(page)).toMatch(/From saved text[^]*Cause: Panic/);
  expect(await page.getByRole('button', { name: 'Export' }).count()).toBe(0);
});
