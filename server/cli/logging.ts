import { Option } from 'commander';
import { reasonOf } from '../system/errors';
import type { LogFormat, OwnLogLevel } from '../system/log';
import { exitCodes, type Invocation } from './invocation';
import { sentence } from './page';

export interface LogFlags {
  logFormat?: LogFormat;
  logLevel: OwnLogLevel;
}

const formats: LogFormat[] = ['text', 'json'];
const levels: OwnLogLevel[] = ['debug', 'info', 'warn', 'error'];

export function logOptions(): Option[] {
  return [
    new Option('--log-format <format>', 'default: json in a pod, otherwise text').choices(formats),
    new Option('--log-level <level>', 'the least that is logged').choices(levels).default('info'),
  ];
}

/** Runs a long-lived command with a log, which also gets the failure that ends it. */
export async function withLog(
  flags: LogFlags,
  invocation: Invocation,
  command: (invocation: Invocation) => Promise<number>,
): Promise<number> {
  const { env, signal, err, isErrorTerminal = false } = invocation;
  const { createLog } = await import('../system/log');
  const format = flags.logFormat ?? (env.KUBERNETES_SERVICE_HOST ? 'json' : 'text');
  const log = createLog(format, flags.logLevel, (line) =>
    err(format === 'text' ? sentence('', line, isErrorTerminal) : line),
  );
  // Whoever reads text at a terminal has just pressed Ctrl-C, and needs no telling.
  const routine = format === 'json' ? 'info' : 'debug';
  signal.addEventListener('abort', () => log.write(routine, 'Stopping.', { signal: String(signal.reason) }));
  try {
    const code = await command({ ...invocation, log });
    log.write(routine, 'Stopped.');
    return code;
  } catch (error) {
    log.write('error', reasonOf(error));
    return exitCodes.noAnswer;
  }
}
