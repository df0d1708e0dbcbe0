import { performance } from 'node:perf_hooks';
import { setFlagsFromString } from 'node:v8';
import { every } from './deadline';

/** That of Node 22. A V8 that has dropped a flag would complain on standard error. */
const LAST_KNOWN_V8 = 12;

/** The share of an interval in which the event loop must have been at work. */
const busy = { share: 0.4, intervalMs: 2000 };

function letHeapGrow(may: boolean): void {
  if (parseInt(process.versions.v8, 10) > LAST_KNOWN_V8) return;
  setFlagsFromString(`--semi-space-growth-factor=${may ? 2 : 1}`);
  setFlagsFromString(`--heap-growing-percent=${may ? 60 : 30}`);
}

/**
 * Keeps the garbage of the first survey from setting the size of a long-running process. V8 would grow its
 * young generation to 32 MB, and let the old one grow severalfold between collections. Sizes can be set only
 * on node's own command line, which an installed command cannot reach.
 */
export function keepHeapSmall(): void {
  letHeapGrow(false);
}

/** A small heap costs a busy process a quarter of its time. Call this once the first survey is over. */
export function growHeapWhileBusy(signal: AbortSignal): void {
  let last = performance.eventLoopUtilization();
  let wasBusy = false;
  every(busy.intervalMs, signal, () => {
    const isBusy = performance.eventLoopUtilization(last).utilization > busy.share;
    last = performance.eventLoopUtilization();
    if (isBusy !== wasBusy) letHeapGrow(isBusy);
    wasBusy = isBusy;
  });
}
