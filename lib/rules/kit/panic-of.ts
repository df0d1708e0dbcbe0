import type { Attempt } from '../../attempt/attempt';
import { readCrash, type Crash } from '../../attempt/crash';

/** Something outside ended it, so its last words are only where it happened to be. */
export function wasKilled({ probeKill, run }: Attempt): boolean {
  return probeKill !== null || run?.end?.exitCode === 137;
}

/** The panic or uncaught exception that ended the attempt. */
export function panicOf(attempt: Attempt): Crash | null {
  const crash = attempt.crashed ? readCrash(attempt.lines) : null;
  // A printed exception may have been caught, and then it is not what the process died of.
  const endedOtherwise = wasKilled(attempt) || attempt.run?.end?.exitCode === 0;
  return crash?.kind === 'uncaught exception' && endedOtherwise ? null : crash;
}
