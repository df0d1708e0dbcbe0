// `npm run screenshot`: the manual's pictures, taken of the demo.
import { fileURLToPath } from 'node:url';
import { launchBrowser } from '../browser/chromium';
import { findController } from '../browser/demo';
import { pausedAt } from '../browser/replay';
import { startWhyz } from '../e2e/whyz';

const pathOf = (name: string): string =>
  fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));

const { key, at } = findController(({ cause, sync }) => cause && sync.value?.pending.length);
const [whyz, browser] = await Promise.all([startWhyz(['--demo']), launchBrowser()]);
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(pausedAt(`${whyz.url}/`, at));
  await page
    .getByRole('link', { name: key.split('/').at(-1) })
    .first()
    .waitFor();
  await page.waitForLoadState('networkidle');
  await page.screenshot({ path: pathOf('overview') });

  await page.goto(pausedAt(`${whyz.url}/controller/?id=${key}`, at));
  await page.locator('[data-line]').first().waitFor();
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: pathOf('controller') });
} finally {
  await Promise.all([browser.close(), whyz.stop()]);
}
