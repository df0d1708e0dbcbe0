// Sizes can be set only on Node's own command line, which an installed command cannot reach, but growth can.
// Node loads its own modules more slowly once a flag has changed, so call these late.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { every } from './deadline';

/** That of Node 24. A V8 that has dropped a flag would complain on standard error. */
const LAST_KNOWN_V8 = 13;
const LARGE_HEAP_BYTES = 120e6;

function setFlag(flag: string): void {
  if (parseInt(process.versions.v8, 10) <= LAST_KNOWN_V8) setFlagsFromString(flag);
}

/** For a command that soon ends: a young generation that is large at once is collected less often. */
export function growHeapQuickly(): void {
  setFlag('--semi-space-growth-factor=16');
}

/** For a server: V8 would let the old generation grow fourfold between collections, and leave it full of holes. */
export function keepHeapSmall(signal: AbortSignal): void {
  setFlag('--heap-growing-percent=30');
  every(5000, signal, () => {
    // Only then, since it slows reading the history.
    if (getHeapStatistics().used_heap_size >= LARGE_HEAP_BYTES) setFlag('--optimize-for-size');
  });
}
