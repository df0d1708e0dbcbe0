import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import type { RunningWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { pausedAt, startReplay } from './replay';
import { openPage } from './watched-page';
import { workRecording } from './work-recording';

let browser: Browser;
let whyz: RunningWhyz;

beforeAll(async () => {
  browser = await launchBrowser();
  whyz = await startReplay(workRecording);
});

afterAll(() => Promise.all([browser.close(), whyz.stop()]));

async function open(name: string) {
  const url = pausedAt(`${whyz.url}/controller/?id=db/Deployment/${name}`, workRecording.header.opensAt);
  const { page, problems } = await openPage(browser, url);
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  return {
    page,
    textOf: async (id: string) => (await page.getByTestId(id).innerText()).replace(/\s+/g, ' '),
  };
}

it('shows failed reconciles beside a queue that it does not call empty', async () => {
  const { textOf } = await open('db-operator');
  expect(await textOf('answer')).toContain('gets no work done');
  expect(await textOf('queue-chart')).toMatch(
    /succeeded 0 Reconciles failed 24 Retries, not in the depth 24/,
  );
  expect(await textOf('queue-chart')).not.toContain('empty');
});

it('names a bad object and an accepted finding on a page that stays healthy', async () => {
  const { page, textOf } = await open('cache-operator');
  expect(await textOf('repeating-errors')).toMatch(/shop\/sessions.*6 times.*4 is not odd/);
  expect(await page.getByTestId('answer').getAttribute('data-verdict')).toBe('healthy');
  expect(await page.locator('[data-ignored=degraded] summary').innerText()).toMatch(
    /VolumeSnapshot.*ignored/s,
  );
});
