import type { Browser, Page } from 'playwright-core';

export interface WatchedPage {
  page: Page;
  /** Console errors, uncaught exceptions and requests to any other host, so far. */
  problems: string[];
}

export async function openPage(browser: Browser, url: string, width: number = 1280): Promise<WatchedPage> {
  const page = await browser.newPage({ viewport: { width, height: 800 }, ignoreHTTPSErrors: true });
  const problems: string[] = [];
  const noteIfForeign = (target: { url: () => string }): void => {
    if (new URL(target.url()).host !== new URL(url).host) problems.push(`request to ${target.url()}`);
  };
  page.on('request', noteIfForeign);
  page.on('websocket', noteIfForeign);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error') problems.push(`${message.text()} (${message.location().url})`);
  });
  await page.goto(url);
  return { page, problems };
}

/** One attribute of every element that matches, in document order. */
export function attributes(page: Page, selector: string, name: string): Promise<(string | null)[]> {
  return page
    .locator(selector)
    .evaluateAll((elements, wanted) => elements.map((element) => element.getAttribute(wanted)), name);
}

/** Asks the page, because `page.url()` hears of a change a moment late. */
export function param(page: Page, name: string): Promise<string | null> {
  return page.evaluate((wanted) => new URLSearchParams(location.search).get(wanted), name);
}
