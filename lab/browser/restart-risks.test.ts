import type { Browser, BrowserContext, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import type { ControllerEntry } from '../../lib/view/entry';
import type { RunningWhyz } from '../e2e/whyz';
import { changeEntries } from './changed-views';
import { launchBrowser } from './chromium';
import { pausedAt, startReplay } from './replay';
import { kindGone, outgrown, secretUnread, withRisks } from './restart-risks';
import { attributes, param } from './watched-page';
import { workRecording } from './work-recording';

const healthy = 'db/Deployment/cache-operator';
const failing = 'db/Deployment/db-operator';
const { startsAt, opensAt, endsAt } = workRecording.header;

let browser: Browser;
let context: BrowserContext;
let whyz: RunningWhyz;

beforeAll(async () => {
  [browser, whyz] = await Promise.all([launchBrowser(), startReplay(workRecording)]);
  context = await browser.newContext({ viewport: { width: 390, height: 800 } });
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

async function visit(path: string, change: (entry: ControllerEntry) => void, isPast = false): Promise<Page> {
  const page = await context.newPage();
  onTestFinished(() => page.close());
  const past = { startsAt, endsAt, speed: 0, missing: null };
  await changeEntries(page, change, isPast ? { past, recording: null } : {});
  await page.goto(pausedAt(whyz.url + path, opensAt));
  return page;
}

const textOf = async (page: Page, id: string) =>
  (await page.getByTestId(id).innerText()).replace(/\s+/g, ' ');
const rows = (page: Page) => () => attributes(page, '[data-testid=controller-row]', 'data-key');
const topOf = async (page: Page, id: string) => (await page.getByTestId(id).boundingBox())!.y;

it('leads from the Overview to a healthy controller’s risks, with their proof and steps', async () => {
  const page = await visit('/', (entry) => entry.key === healthy && withRisks(entry));
  expect(await textOf(page, 'restart-risk-line')).toMatch(/^1 would not survive a restart(?! likely)/);
  expect(await topOf(page, 'restart-risk-line')).toBeGreaterThan(await topOf(page, 'controller-row'));

  await page.getByTestId('restart-risk-line').click();
  await expect.poll(rows(page)).toEqual([healthy]);
  expect(await param(page, 'risk')).toBe('any');
  expect(await textOf(page, 'controller-row')).toContain('Restart risk: Kind not served +1');

  await page.getByRole('button', { name: 'Remove filter: Restart risk' }).click();
  await expect.poll(rows(page)).toEqual([failing]);
  await page.getByLabel('Filter controllers').fill(outgrown.id);
  await expect.poll(rows(page)).toEqual([healthy]);
  await expect.poll(() => param(page, 'q')).toBe(outgrown.id);

  await page.locator(`[data-key="${healthy}"] a`).click();
  const text = await textOf(page, 'restart-risks');
  for (const part of [kindGone.evidence[0]!.text, kindGone.nextSteps[0]!.command!, outgrown.summary])
    expect(text).toContain(part);
  expect(text).not.toContain(secretUnread.why);
  await page.getByText('1 thing could not be checked').click();
  expect(await textOf(page, 'unchecked')).toContain(secretUnread.remedy!.command);
  expect(await page.getByTestId('answer').getAttribute('data-verdict')).toBe('healthy');
});

it('keeps risks folded below a failure, and speaks of a past moment in the past', async () => {
  const page = await visit('/', (entry) => (entry.risks = [outgrown]), true);
  expect(await textOf(page, 'restart-risk-line')).toContain('2 would not have survived a restart likely');
  await page.locator(`[data-key="${failing}"] a`).click();
  expect(await textOf(page, 'restart-risks')).toMatch(/^If it had restarted then 1 risk found/);
  expect(await attributes(page, '[data-risk]', 'open')).toEqual([null]);
  expect(await topOf(page, 'restart-risks')).toBeGreaterThan(await topOf(page, 'answer'));
});

it.each<[string, Partial<ControllerEntry>]>([
  ['Not checked', {}],
  ['Not checked 1 thing could not be checked', { risks: [], unchecked: [{ ...secretUnread, id: null }] }],
  [
    'No risk found in what could be checked 1 thing could not be checked',
    { risks: [], unchecked: [secretUnread] },
  ],
  [
    'No risk found, leaving aside what whyz/ignore accepts',
    { risks: [], ignored: [{ ...kindGone, ignored: true }] },
  ],
])('with no risk to show, says only: %s', async (words, changes) => {
  const page = await visit(`/controller/?id=${failing}`, (entry) => Object.assign(entry, changes));
  expect(await textOf(page, 'restart-risks')).toBe(`If it restarted now ${words}`);
});

it('foresees no restart of a deleted workload', async () => {
  const page = await visit(`/controller/?id=${healthy}`, (entry) =>
    withRisks(Object.assign(entry, { deletedAt: opensAt })),
  );
  await page.getByTestId('gone-notice').waitFor();
  expect(await page.getByTestId('restart-risks').count()).toBe(0);
});
