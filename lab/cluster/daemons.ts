import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { labPath } from './layout';
import { PROJECT_ROOT } from './tools';

/** The lab's long-running processes. They never keep their parent alive, and end with the sandbox. */
export class Daemons {
  private readonly children = new Map<string, ChildProcess>();
  /** The first unexpected exit, if any. */
  firstFailure: Error | undefined;

  start(name: string, [program = name, ...args]: string[]): void {
    mkdirSync(labPath('logs'), { recursive: true });
    const logPath = labPath('logs', `${name}.log`);
    const log = openSync(logPath, 'a');
    // Detached, so that Ctrl-C does not reach them and get reported as a failure.
    const child = spawn(program, args, { stdio: ['ignore', log, log], cwd: PROJECT_ROOT, detached: true });
    closeSync(log);
    child.once('error', (error) => this.fail(`${name} did not start: ${error.message}`));
    child.once('exit', (code, signal) => {
      if (child.killed) return;
      const lastLines = readFileSync(logPath, 'utf8').trimEnd().split('\n').slice(-15).join('\n');
      this.fail(`${name} exited (${code ?? signal}):\n${lastLines}`);
    });
    child.unref();
    this.children.set(name, child);
  }

  stop(names: Iterable<string> = this.children.keys()): void {
    for (const name of names) this.children.get(name)?.kill('SIGKILL');
  }

  private fail(message: string): void {
    this.firstFailure ??= new Error(`The lab's ${message}`);
    console.error(`The lab's ${message}`);
  }
}
