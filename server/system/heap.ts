import { setFlagsFromString } from 'node:v8';

/** That of Node 22. A V8 that has dropped the flag would complain on standard error. */
const LAST_KNOWN_V8 = 12;

/**
 * Stops V8's young generation from growing, which the first survey would otherwise push to 32 MB for good.
 * Its size can be set only on node's own command line, which an installed command cannot reach.
 */
export function keepYoungHeapSmall(): void {
  if (parseInt(process.versions.v8, 10) <= LAST_KNOWN_V8) setFlagsFromString('--semi-space-growth-factor=1');
}
