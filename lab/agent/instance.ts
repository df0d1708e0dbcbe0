import type { V1Container, V1ContainerStateTerminated } from '@kubernetes/client-node';
import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { commandFolders, PROJECT_ROOT } from '../cluster/tools';
import { findProgram, messageOf } from '../sandbox/programs';
import { expand, type Environment } from './environment';
import { ContainerLog } from './log';
import type { PodContext } from './pod';
import { prepareRoot, quote } from './root-filesystem';

const START_FAILURE =
  'failed to create containerd task: failed to create shim task: OCI runtime create failed';

/** With no image to hold an entry point, the image's name stands for it. whyz's is that of its Dockerfile. */
function entryPointOf(image: string): string[] {
  const name = basename(image).replace(/[:@].*/, '');
  return name === 'whyz' ? ['node', join(PROJECT_ROOT, 'dist/whyz.js')] : [name];
}

/** One run of a container: a process that is number 1 in its own PID namespace, with a root of its own. */
export class Instance {
  readonly id = `lab://${randomBytes(32).toString('hex')}`;
  readonly log: ContainerLog;
  readonly startedAt = new Date();
  /** Whether the process came up. */
  readonly started: Promise<boolean>;
  readonly terminated: Promise<V1ContainerStateTerminated>;
  private readonly root: string;
  private pid: number | undefined;
  private killedAs: 'Error' | 'OOMKilled' | undefined;
  private settleStart: (started: boolean) => void = () => undefined;
  private settleEnd: (state: V1ContainerStateTerminated) => void = () => undefined;

  constructor(
    private readonly context: PodContext,
    private readonly container: V1Container,
    private readonly env: Environment,
  ) {
    this.log = new ContainerLog(context.clockOffsetMs, Number(context.script('log-bytes')) || undefined);
    this.root = context.path('roots', container.name);
    this.started = new Promise((resolve) => (this.settleStart = resolve));
    this.terminated = new Promise((resolve) => (this.settleEnd = resolve));
    try {
      if (context.isScripted) this.settleStart(true);
      else this.watch(this.spawn());
    } catch (error) {
      this.failToStart(messageOf(error));
    }
  }

  /** SIGTERM, then SIGKILL once the grace period has passed. */
  async stop(graceMs: number): Promise<void> {
    this.signal('SIGTERM');
    const timer = setTimeout(() => this.kill('Error'), graceMs);
    await this.terminated;
    clearTimeout(timer);
  }

  kill(reason: 'Error' | 'OOMKilled'): void {
    this.killedAs ??= reason;
    this.signal('SIGKILL');
  }

  /** Zero once the process has gone. */
  residentBytes(): number {
    try {
      return (
        1024 * Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${this.pid}/status`, 'utf8'))?.[1] ?? 0)
      );
    } catch {
      return 0;
    }
  }

  /** Wraps a command so that it runs beside the process, as an exec probe does. */
  commandInside(argv: string[]): string[] {
    const namespaces = ['--mount', '--net', '--uts', '--pid', '--root', '--wd'];
    return ['nsenter', '-t', String(this.pid), ...namespaces, ...this.withEnvironment(argv)];
  }

  private withEnvironment(argv: string[]): string[] {
    return ['/usr/bin/env', '-i', ...[...this.env].map(([name, value]) => `${name}=${value}`), ...argv];
  }

  private spawn(): ChildProcess {
    const { command, args = [], image = '', workingDir = '/' } = this.container;
    const entryPoint = command ?? entryPointOf(image);
    const [name = '', ...rest] = [...entryPoint, ...args].map((word) => expand(word, this.env));
    const found = findProgram(basename(name), commandFolders());
    if (!found) {
      const problem = name.includes('/')
        ? `stat ${name}: no such file or directory`
        : 'executable file not found in $PATH';
      throw new Error(
        `runc create failed: unable to start container process: exec: "${name}": ${problem}: unknown`,
      );
    }
    const program = join(realpathSync(dirname(found)), basename(found));
    const script = [
      'set -e',
      // /proc is still the sandbox's, so this is the number by which the agent knows us.
      'read -r pid rest < /proc/self/stat',
      ...prepareRoot(this.context, this.container, this.root, program),
      'echo "started $pid" >&2',
      `exec unshare --root=${quote(this.root)} --wd=${quote(workingDir)} "$@" 2>&1`,
    ].join('\n');
    const pod = ['-t', String(this.context.pausePid), '--net', '--uts'];
    const isolate = ['unshare', '--mount', '--pid', '--fork', '--kill-child'];
    const argv = this.withEnvironment([program, ...rest]);
    return spawn('nsenter', [...pod, ...isolate, 'sh', '-c', script, 'start', ...argv], {
      stdio: ['ignore', 'pipe', 'pipe'],
    });
  }

  /** Standard output is the container's log; standard error belongs to the set-up script. */
  private watch(child: ChildProcess): void {
    const problems: string[] = [];
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => this.log.append(chunk));
    if (child.stderr) {
      createInterface({ input: child.stderr }).on('line', (line) => {
        if (!line.startsWith('started ')) return void problems.push(line);
        this.pid = Number(line.slice('started '.length));
        this.settleStart(true);
      });
    }
    child.once('error', (error) => problems.push(error.message));
    child.once('close', (code, signal) => {
      if (this.pid === undefined) this.failToStart(problems.join(' '));
      else this.finish(code ?? 128 + constants.signals[signal ?? 'SIGKILL']);
    });
  }

  private signal(signal: 'SIGTERM' | 'SIGKILL'): void {
    if (this.log.ended) return;
    if (this.pid === undefined) return this.finish(0);
    try {
      process.kill(this.pid, signal);
    } catch {
      // It has just exited by itself.
    }
  }

  private finish(code: number): void {
    this.log.end();
    // Some versions of unshare cannot pass on a SIGKILL as their own exit status.
    const exitCode = this.killedAs ? 137 : code;
    this.settleEnd({
      containerID: this.id,
      exitCode,
      reason: this.killedAs ?? (exitCode === 0 ? 'Completed' : 'Error'),
      message: this.terminationMessage(exitCode),
      startedAt: this.startedAt,
      finishedAt: new Date(),
    });
  }

  private failToStart(cause: string): void {
    this.log.end();
    this.settleStart(false);
    this.settleEnd({
      containerID: this.id,
      exitCode: 128,
      reason: 'StartError',
      message: `${START_FAILURE}: ${cause}`,
      startedAt: new Date(0),
      finishedAt: new Date(),
    });
  }

  private terminationMessage(exitCode: number): string | undefined {
    const { terminationMessagePath = '/dev/termination-log', terminationMessagePolicy } = this.container;
    try {
      return readFileSync(join(this.root, join('/', terminationMessagePath)), 'utf8').slice(-4096);
    } catch {
      if (exitCode === 0 || terminationMessagePolicy !== 'FallbackToLogsOnError') return undefined;
      const tail = this.log.lines.slice(-80).map(({ text }) => text);
      return tail.join('').slice(-2048);
    }
  }
}
