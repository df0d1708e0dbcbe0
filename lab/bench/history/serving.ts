import { setTimeout as sleep } from 'node:timers/promises';
import { startWhyz, type RunningWhyz } from '../../e2e/whyz';
import { usageOf } from '../processes';

export interface Start {
  startedAt: number;
  readySeconds: number;
  /** At the moment that it became ready. */
  peakMb: number;
}

export interface Timed<Body> {
  ms: number;
  body: Body;
}

const POLL_MS = 20;
const READY_TIMEOUT_MS = 300_000;
const MEMORY_SAMPLE_MS = 1000;

/** Runs `whyz serve` on a data folder, and `use` once it is ready. */
export async function whileServing<T>(
  kubeconfig: string,
  dataDir: string,
  use: (whyz: RunningWhyz, start: Start) => T | Promise<T>,
): Promise<T> {
  const startedAt = performance.now();
  const whyz = await startWhyz(['--kubeconfig', kubeconfig, '--data-dir', dataDir]);
  try {
    // Not `until`, whose pauses grow to a second.
    for (; ; await sleep(POLL_MS)) {
      const response = await fetch(`${whyz.url}/readyz`);
      const text = await response.text();
      if (response.ok) break;
      if (performance.now() - startedAt > READY_TIMEOUT_MS) throw new Error(`whyz never got ready: ${text}`);
    }
    return await use(whyz, {
      startedAt,
      readySeconds: secondsSince(startedAt),
      peakMb: usageOf(whyz.pid).peakMb,
    });
  } finally {
    await whyz.stop();
  }
}

export function secondsSince(startedAt: number): number {
  return (performance.now() - startedAt) / 1000;
}

export async function timedGet<Body>({ url }: RunningWhyz, path: string): Promise<Timed<Body>> {
  const startedAt = performance.now();
  const response = await fetch(url + path);
  const text = await response.text();
  const ms = performance.now() - startedAt;
  if (!response.ok) throw new Error(`GET ${path} answered ${response.status}: ${text}`);
  return { ms, body: JSON.parse(text) as Body };
}

/** Samples as well as asking at the end, since a child process takes its high-water mark with it. */
export async function peakMbDuring({ pid }: RunningWhyz, work: Promise<unknown>): Promise<number> {
  const done = work.then(() => true);
  let peakMb = 0;
  for (let isDone = false; !isDone; peakMb = Math.max(peakMb, usageOf(pid).peakMb))
    isDone = await Promise.race([done, sleep(MEMORY_SAMPLE_MS, false)]);
  return peakMb;
}

/** How long each request for `/healthz` took. */
export async function healthzMsDuring({ url }: RunningWhyz, work: Promise<unknown>): Promise<number[]> {
  const done = work.then(
    () => true,
    () => true,
  );
  const times: number[] = [];
  do {
    const startedAt = performance.now();
    const response = await fetch(`${url}/healthz`);
    await response.text();
    if (!response.ok) throw new Error(`/healthz answered ${response.status}.`);
    times.push(performance.now() - startedAt);
  } while (!(await Promise.race([done, sleep(POLL_MS, false)])));
  return times;
}
