import type { Page } from 'playwright-core';
import { launchBrowser } from '../../browser/chromium';

const PATIENCE_MS = 180_000;

/** An element's text, and when the frame that first showed it had been painted. */
export interface Paint {
  text: string;
  at: number;
}

/** Opens the page in Chromium for `use`, and throws if the page had an error meanwhile. */
export async function withPage<T>(url: string, use: (page: Page) => Promise<T>): Promise<T> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    // tsx wraps named functions in this, and those below are sent to the page as text.
    await page.evaluate('window.__name = (named) => named');
    const result = await use(page);
    if (problems.length > 0) throw new Error(`The page had errors: ${problems.join('; ')}`);
    return result;
  } finally {
    await browser.close();
  }
}

/** Notes each new text of the elements that match, if they are in the window. Returns a way to read the notes. */
export async function watchPaints(page: Page, selector: string): Promise<() => Promise<Paint[]>> {
  const paints = await page.evaluateHandle((wanted) => {
    const noted: Paint[] = [];
    const shown = new WeakMap<Element, string>();
    let waiting = false;
    const inFrame = (): void => {
      waiting = false;
      const texts = [...document.querySelectorAll(wanted)].flatMap((element) => {
        const text = element.textContent;
        if (shown.get(element) === text || element.getBoundingClientRect().bottom > innerHeight) return [];
        shown.set(element, text);
        return text;
      });
      // A task that is posted in a frame runs once that frame has been painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = (): void => void noted.push(...texts.map((text) => ({ text, at: Date.now() })));
      port2.postMessage(null);
    };
    new MutationObserver(() => {
      if (!waiting) requestAnimationFrame(inFrame);
      waiting = true;
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
    return noted;
  }, selector);
  return () => paints.jsonValue();
}

/** The times between frames, in milliseconds, while `during` runs. */
export async function frameGaps(page: Page, during: () => Promise<void>): Promise<number[]> {
  const recording = await page.evaluateHandle(() => {
    const state = { gaps: [] as number[], running: true };
    let last = performance.now();
    const inFrame = (): void => {
      const now = performance.now();
      state.gaps.push(now - last);
      last = now;
      if (state.running) requestAnimationFrame(inFrame);
    };
    requestAnimationFrame(inFrame);
    return state;
  });
  await during();
  return recording.evaluate((state) => {
    state.running = false;
    return state.gaps;
  });
}

/** For each key that is pressed from now on, the milliseconds until the next frame had been painted. */
export async function watchKeys(page: Page): Promise<() => Promise<number[]>> {
  const delays = await page.evaluateHandle(() => {
    const noted: number[] = [];
    addEventListener('keydown', ({ timeStamp }) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = (): void => void noted.push(performance.now() - timeStamp);
        port2.postMessage(null);
      }),
    );
    return noted;
  });
  return () => delays.jsonValue();
}
