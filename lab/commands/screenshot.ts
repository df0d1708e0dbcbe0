// `npm run screenshot`: the README's picture, taken of the demo.
import { fileURLToPath } from 'node:url';
import { launchBrowser } from '../browser/chromium';
import { startWhyz } from '../e2e/whyz';

const [whyz, browser] = await Promise.all([startWhyz(['--demo']), launchBrowser()]);
try {
  const entries = await whyz.controllers();
  const shown = entries.find(({ cause, sync }) => cause && sync.value?.pending.length);
  if (!shown) throw new Error('The demo opens with no controller that fails in its sync.');
  const page = await browser.newPage({ viewport: { width: 1280, height: 1400 } });
  await page.goto(`${whyz.url}/controller/?id=${encodeURIComponent(shown.key)}`);
  await page.locator('[data-mark=lane-span]').first().waitFor();
  await page.locator('[data-series=synced]').first().waitFor({ state: 'attached' });
  await page.screenshot({
    path: fileURLToPath(new URL('../../docs/images/controller.png', import.meta.url)),
  });
} finally {
  await Promise.all([browser.close(), whyz.stop()]);
}
