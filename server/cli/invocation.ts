import type { Readable } from 'node:stream';
import { oneLine } from '../../lib/text/clean';

/** Everything that a command may touch of the process around it. */
export interface Invocation {
  env: NodeJS.ProcessEnv;
  /** Aborted with the name of the signal that asks whyz to stop. */
  signal: AbortSignal;
  /** Whether `out` goes to a terminal. */
  isTerminal: boolean;
  /** Standard input, which stays closed unless a command asks for it. */
  openInput: () => Readable;
  out: (text: string) => void;
  err: (text: string) => void;
}

export const exitCodes = { ok: 0, failing: 1, noAnswer: 2, interrupted: 130, terminated: 143 } as const;

export function exitCodeOfSignal(signal: AbortSignal): number {
  return signal.reason === 'SIGTERM' ? exitCodes.terminated : exitCodes.interrupted;
}

export function wantsColour({ isTerminal, env }: Invocation): boolean {
  return isTerminal && !env.NO_COLOR && env.TERM !== 'dumb';
}

/** Ends the command with exit code 2. The message is all that the person sees. */
export class CommandError extends Error {}

/** One line on standard error. It may quote the cluster, so it is cleaned. */
export function notify({ err }: Invocation, message: string): void {
  err(`whyz: ${oneLine(message)}\n`);
}
