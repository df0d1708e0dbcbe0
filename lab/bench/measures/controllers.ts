// CPU is that of a fresh `whyz serve` over 30 s, once every verdict is right. Frames are timed while the wheel
// scrolls through all 500 rows, and a filter change until the rows that fill the window are painted. Both vary
// from run to run on two cores, which the page shares with whyz and the control plane.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { until } from '../../cluster/wait';
import { startWhyz, type RunningWhyz } from '../../e2e/whyz';
import { Mirror } from '../cluster/mirror';
import { startBenchCluster, type BenchCluster } from '../cluster/start';
import type { OwnMeasure, Row } from '../measure';
import { usageOf } from '../processes';
import { progress } from '../progress';
import { median, percentile } from '../statistics';
import { frameGaps, watchPaints, withPage } from '../watchers/page';
import { scrape } from '../watchers/scrape';
import { joinStream } from '../watchers/viewer';

const REAL = { controllers: 10, crashing: 2 };
const [FEW, MANY] = [50, 500];
/** Two scrapes apart, and about one turn of the crash loops. */
const WINDOW_MS = 30_000;
const FILTERS = ['failing', 'healthy', 'c07', 'invoice', 'operator-3'];
const FILTER_ROUNDS = 4;

interface Cost {
  cpuSeconds: number;
  untilSurveyed: number;
  peakMb: number;
  scrapeMs: number;
}

/** The CPU that 500 controllers cost against 50, and how their Overview scrolls and filters. A fifth crash. */
export const controllers: OwnMeasure = {
  id: 'controllers',
  async run(): Promise<Row[]> {
    const crashingOptions = { maxBackoff: '10s' };
    const cluster = await startBenchCluster({ ...REAL, crashingOptions });
    const mirror = await Mirror.multiply(cluster, MANY / REAL.controllers);
    // The larger comes first: young pods are watched more closely, and that must not swell the smaller figure.
    const [many, overview] = await watching(
      cluster,
      MANY,
      async (whyz) =>
        [await costOf(whyz), await withPage(`${whyz.url}/?healthy=shown`, measureOverview)] as const,
    );
    await mirror.shrinkTo(FEW / REAL.controllers);
    const few = await watching(cluster, FEW, costOf);
    return [
      {
        label: `CPU in ${WINDOW_MS / 1000} s, ${MANY} controllers`,
        measured: { value: many.cpuSeconds, unit: 'CPU s' },
        peer: { name: `${FEW} controllers`, value: few.cpuSeconds },
        target: { of: 'ratio', atMost: 10 },
        details: { many, few },
      },
      {
        label: `Peak memory, ${MANY} controllers`,
        measured: { value: many.peakMb, unit: 'MB' },
        target: { of: 'value', atMost: 300 },
      },
      ...overview,
    ];
  },
};

async function watching<T>(
  cluster: BenchCluster,
  count: number,
  use: (whyz: RunningWhyz) => Promise<T>,
): Promise<T> {
  progress(`Watching ${count} controllers`);
  const whyz = await startWhyz(['--kubeconfig', cluster.kubeconfig]);
  const failing = (count * REAL.crashing) / REAL.controllers;
  const isRight = async (): Promise<boolean> => {
    if ((await fetch(`${whyz.url}/readyz`)).status !== 200) return false;
    const entries = await whyz.controllers();
    const named = entries.filter(({ cause }) => cluster.crashing.some((each) => each.cause === cause?.id));
    const proven = entries.filter((entry) => entry.verdict === 'healthy' && !entry.judgedByReadiness);
    if (entries.length === count && named.length === failing && proven.length === count - failing)
      return true;
    throw new Error(
      `Of ${entries.length}, ${named.length} have their cause and ${proven.length} are seen to work.`,
    );
  };
  try {
    await until(`the right answer for ${count} controllers`, isRight, 300_000);
    return await use(whyz);
  } finally {
    await whyz.stop();
  }
}

/** With one viewer of the Overview, and a Prometheus that scrapes every 15 s. */
async function costOf(whyz: RunningWhyz): Promise<Cost> {
  const viewer = await joinStream(whyz.url, { patches: true });
  const untilSurveyed = usageOf(whyz.pid).cpuSeconds;
  const scrapes: number[] = [];
  while (scrapes.length < 2) {
    const startedAt = performance.now();
    const scraped = scrape(whyz.url).then(() => scrapes.push(performance.now() - startedAt));
    await Promise.all([scraped, sleep(WINDOW_MS / 2)]);
  }
  const { cpuSeconds, peakMb } = usageOf(whyz.pid);
  viewer.close();
  return { cpuSeconds: cpuSeconds - untilSurveyed, untilSurveyed, peakMb, scrapeMs: Math.min(...scrapes) };
}

async function measureOverview(page: Page): Promise<Row[]> {
  const rows = page.getByTestId('controller-row');
  const more = page.getByRole('button', { name: /^Show \d+ more$/ });
  await rows.first().waitFor();
  while ((await more.count()) > 0) await more.first().click();
  await until(`${MANY} rows`, async () => (await rows.count()) === MANY);

  await page.evaluate(() => scrollTo(0, 0));
  const gaps = await frameGaps(page, async () => {
    while (await page.evaluate(() => scrollY + innerHeight < document.documentElement.scrollHeight - 1)) {
      await page.mouse.wheel(0, 120);
      await sleep(16);
    }
  });
  await page.evaluate(() => scrollTo(0, 0));
  const delays = await filterDelays(page);
  return [
    {
      label: `Frame time while scrolling ${MANY} rows, 95th percentile`,
      measured: { value: percentile(gaps, 0.95), unit: 'ms' },
      target: { of: 'value', atMost: 50 },
      details: { frames: gaps.length, median: median(gaps), longest: Math.max(...gaps) },
    },
    {
      label: 'From a change of the filter to the painted list, 95th percentile',
      measured: { value: percentile(delays, 0.95), unit: 'ms' },
      target: { of: 'value', atMost: 200 },
      details: { changes: delays.length, median: median(delays), longest: Math.max(...delays) },
    },
  ];
}

/** The count beside the heading changes in the same frame as the rows in the window. */
async function filterDelays(page: Page): Promise<number[]> {
  const readPaints = await watchPaints(page, 'h1 + [role=status]');
  await page.getByLabel('Filter controllers').focus();
  const delays: number[] = [];
  const time = async (input: () => Promise<void>, filtered: boolean): Promise<void> => {
    const startedAt = Date.now();
    await input();
    const { at } = await until('the list', async () =>
      (await readPaints()).find((each) => each.at >= startedAt && each.text.includes(' of ') === filtered),
    );
    delays.push(at - startedAt);
    await sleep(150);
  };
  for (let round = 0; round < FILTER_ROUNDS; round++) {
    for (const text of FILTERS) {
      await time(() => page.keyboard.insertText(text), true);
      await time(() => page.keyboard.press('Escape'), false);
    }
  }
  return delays;
}
