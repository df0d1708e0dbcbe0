import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { codeOf, reasonOf } from '../system/errors';
import { exitCodes } from './invocation';
import { run } from './run';

const stopping = new AbortController();
const signals = ['SIGINT', 'SIGTERM'];
// Only once: a second signal ends the process at once, in the default way.
for (const signal of signals) process.once(signal, () => stopping.abort(signal));

let outputFailed = false;
process.stderr.on('error', () => undefined);
process.stdout.on('error', (error) => {
  // A reader such as `head` may leave early.
  if (codeOf(error) === 'EPIPE' || outputFailed) return;
  outputFailed = true;
  process.stderr.write(`whyz: Cannot write the output: ${reasonOf(error)}.\n`);
});

/** Writes to a pipe are asynchronous, and exiting would drop those still queued. */
function flushed(stream: NodeJS.WriteStream): Promise<void> {
  return new Promise((resolve) => stream.write('', () => setImmediate(resolve)));
}

async function main(): Promise<void> {
  const code = await run(process.argv.slice(2), {
    calledAs: basename(process.argv[1] ?? '') === 'kubectl-whyz' ? 'kubectl whyz' : 'whyz',
    env: process.env,
    signal: stopping.signal,
    releaseSignals: () => signals.forEach((signal) => process.removeAllListeners(signal)),
    isTerminal: process.stdout.isTTY,
    isErrorTerminal: process.stderr.isTTY,
    isInputTerminal: isatty(0),
    openInput: () => process.stdin,
    out: (text) => void process.stdout.write(text),
    err: (text) => void process.stderr.write(text),
  });
  await flushed(process.stdout);
  await flushed(process.stderr);
  process.exit(outputFailed ? exitCodes.noAnswer : code);
}

void main();
