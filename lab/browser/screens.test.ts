import axe from 'axe-core';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { launchBrowser } from './chromium';
import { screens, startStage, type Stage } from './screens';

let browser: Browser;
let context: BrowserContext;
let stage: Stage;

beforeAll(async () => {
  [browser, stage] = await Promise.all([launchBrowser(), startStage()]);
  // One for all, so that the scripts are fetched and compiled once.
  context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
});

afterAll(() => Promise.all([browser.close(), stage.stop()]));

/** Runs every rule, or only those named. */
async function seriousViolations(page: Page, rules?: string[]): Promise<string[]> {
  const { violations } = await page.evaluate(
    (runOnly) => (window as unknown as { axe: typeof axe }).axe.run({ runOnly, resultTypes: ['violations'] }),
    rules,
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
}

it.each(Object.keys(screens))('%s is accessible in light and dark, and fits a phone', async (name) => {
  const page = await context.newPage();
  onTestFinished(() => page.close());
  await stage.show(page, screens[name]!);
  // A colour must not be judged halfway through a fade.
  await page.addStyleTag({ content: '* { transition: none !important }' });
  await page.evaluate(axe.source);
  expect.soft(await seriousViolations(page), 'light').toEqual([]);

  // Only the colours change with the scheme.
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('html[data-mantine-color-scheme=dark]').waitFor();
  expect.soft(await seriousViolations(page, ['color-contrast', 'link-in-text-block']), 'dark').toEqual([]);

  await page.setViewportSize({ width: 390, height: 800 });
  await expect
    .poll(() => page.evaluate(() => document.documentElement.scrollWidth), { timeout: 10_000 })
    .toBe(390);
});
