import type { Readable } from 'node:stream';
import type { Log, OwnLogLevel } from '../system/log';
import { sentence } from './page';

/** Everything that a command may touch of the process around it. */
export interface Invocation {
  /** What the person typed: `whyz` unless it was `kubectl whyz`. */
  calledAs?: string;
  /** Only a long-lived command has one. It takes the place of plain notices. */
  log?: Log;
  env: NodeJS.ProcessEnv;
  /** Aborted with the name of the signal that asks whyz to stop. */
  signal: AbortSignal;
  /** From then on a signal ends the process at once, in the default way. */
  releaseSignals?: () => void;
  /** Whether `out` goes to a terminal. */
  isTerminal: boolean;
  /** Whether `err` does. */
  isErrorTerminal?: boolean;
  /** Whether standard input is one, which a credential plugin may then use. */
  isInputTerminal?: boolean;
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

/** One message on standard error. It may quote the cluster, so it is cleaned. */
export function notify(invocation: Invocation, message: string, level: OwnLogLevel = 'warn'): void {
  const { err, log, isErrorTerminal = false } = invocation;
  if (log) log.write(level, message);
  else err(sentence('whyz: ', message, isErrorTerminal));
}

/** Says where whyz serves: as a plain line that scripts read, or as a record where all output is JSON. */
export function announce({ out, log, isTerminal }: Invocation, activity: string, url: string): void {
  const message = `whyz is ${activity} at ${url}`;
  if (log?.format === 'json') log.write('info', message, { url });
  else out(sentence('', message, isTerminal));
}

/** How help and suggestions spell the command. */
export function commandName({ calledAs }: Invocation): string {
  return calledAs ?? 'whyz';
}
