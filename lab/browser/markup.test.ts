import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { temporaryFolder } from '../../server/cluster/testing/servers';
import { demoPath } from '../../server/recording/demo';
import { startWhyz } from '../e2e/whyz';
import { launchBrowser } from './chromium';
import { findController, isCrashing } from './demo';
import { pausedAt } from './replay';
import { openPage } from './watched-page';

const markup = "'><img src=x data-markup onerror=alert(1)>";

// An API server refuses such names, but a recording can hold anything.
it('shows markup in names as text, wherever they appear', async () => {
  const { name, key, at } = findController(isCrashing);
  const marked = (text: string) => text.replaceAll(name, name + markup);
  const file = join(temporaryFolder(), 'marked.whyz');
  const demo = gunzipSync(readFileSync(demoPath)).toString();
  writeFileSync(file, gzipSync(marked(demo).replaceAll('"cluster":"', `"cluster":"${markup}`)));

  const [browser, whyz] = await Promise.all([launchBrowser(), startWhyz(['--replay', file])]);
  onTestFinished(async () => void (await Promise.all([browser.close(), whyz.stop()])));
  const { page, problems } = await openPage(browser, pausedAt(whyz.url, at));
  const row = page
    .getByTestId('controller-row')
    .filter({ hasText: name + markup })
    .first();
  expect(await row.getAttribute('data-key')).toBe(marked(key));
  expect(await page.title()).toContain(markup);
  expect(await page.locator('[data-markup]').count()).toBe(0);

  await row.click();
  await page.getByTestId('answer').waitFor();
  expect(await page.locator('h1').innerText()).toContain(name + markup);
  expect(await page.locator('[data-markup]').count()).toBe(0);
  expect(problems).toEqual([]);
});
