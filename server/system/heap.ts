import { setFlagsFromString } from 'node:v8';

/** That of Node 22. A V8 that has dropped a flag would complain on standard error. */
const LAST_KNOWN_V8 = 12;

/**
 * Keeps the garbage of the first survey from setting the size of a long-running process. V8 would grow its
 * young generation to 32 MB, and let the old one grow severalfold between collections. Sizes can be set only
 * on node's own command line, which an installed command cannot reach.
 */
export function keepHeapSmall(): void {
  if (parseInt(process.versions.v8, 10) > LAST_KNOWN_V8) return;
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}
