import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { systemFolders } from './programs';

export interface Sandbox {
  /** A folder that both sides see, short enough for Unix socket paths. */
  dir: string;
  /** The command's exit code, once the sandbox is gone. */
  exited: Promise<number>;
}

const DIR_VARIABLE = 'WHYZ_LAB_SANDBOX';
const ENTER_FILE = 'enter.json';
/** Socket paths end at 107 bytes, and Chromium and tsx put theirs some levels below TMPDIR. */
const LONGEST_TEMP_ROOT = 20;
const OUTSIDE_ONLY = /^((https?|all|no)_proxy|KUBECONFIG|KUBERNETES_SERVICE_\w+)$/i;

// The shell stays as process 1 to reap orphans. State lives in a tmpfs, so it cannot outlive the sandbox.
const INIT_SCRIPT = 'ip link set lo up && mount -t tmpfs lab "$TMPDIR" && "$@"; exit $?';

function isRoot(): boolean {
  return process.getuid?.() === 0;
}

export function unshareFlags(): string[] {
  const user = isRoot() ? [] : ['--user', '--map-root-user'];
  return [...user, '--net', '--mount', '--pid', '--fork', '--mount-proc', '--kill-child'];
}

export function isInsideSandbox(): boolean {
  return Boolean(process.env[DIR_VARIABLE]);
}

/** From inside: the folder shared with the host. Throws outside, where lab addresses may be somebody's. */
export function sandboxDir(): string {
  const dir = process.env[DIR_VARIABLE];
  if (!dir) throw new Error('The lab only runs in its sandbox. Use: npx tsx lab/commands/inside.ts COMMAND…');
  return dir;
}

/** The folder in the sandbox's own memory, for everything that the host need not see. */
export function privateDir(dir: string = sandboxDir()): string {
  return join(dir, 'tmp');
}

/** Runs a command in new network, mount and PID namespaces, which end when it or this process does. */
export function startSandbox(argv: string[]): Sandbox {
  const dir = mkdtempSync(join(tmpdir().length > LONGEST_TEMP_ROOT ? '/tmp' : tmpdir(), 'whyz-'));
  mkdirSync(privateDir(dir));
  const child = spawn(
    'setpriv',
    ['--pdeathsig', 'KILL', 'unshare', ...unshareFlags(), 'sh', '-c', INIT_SCRIPT, 'lab', ...argv],
    { stdio: 'inherit', env: environment(dir) },
  );
  writeFileSync(join(dir, ENTER_FILE), JSON.stringify(nsenterCommand(child.pid ?? 0)));

  let stoppedWith: number | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    stoppedWith ??= 128 + constants.signals[signal];
    child.kill('SIGKILL');
  };
  const release = stopWhenAbandoned(stop);
  const exited = new Promise<number>((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code) => resolve(stoppedWith ?? code ?? 1));
  }).finally(() => {
    release();
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  });
  return { dir, exited };
}

function environment(dir: string): NodeJS.ProcessEnv {
  const env = { ...process.env };
  for (const name of Object.keys(env)) if (OUTSIDE_ONLY.test(name)) delete env[name];
  return { ...env, PATH: systemFolders().join(delimiter), TMPDIR: privateDir(dir), [DIR_VARIABLE]: dir };
}

function stopWhenAbandoned(stop: (signal: NodeJS.Signals) => void): () => void {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, stop);
  // tsx runs us as its child, and cannot pass on a SIGKILL.
  const parent = process.ppid;
  const timer = setInterval(() => process.ppid !== parent && stop('SIGHUP'), 500);
  return () => {
    clearInterval(timer);
    for (const signal of signals) process.off(signal, stop);
  };
}

/** From inside: the words to put before a command on the host, to run it in this sandbox. */
export function enterPrefix(): string[] {
  return JSON.parse(readFileSync(join(sandboxDir(), ENTER_FILE), 'utf8')) as string[];
}

function nsenterCommand(pid: number): string[] {
  const user = isRoot() ? [] : ['--user', '--preserve-credentials'];
  return [
    'nsenter',
    '-t',
    String(pid),
    ...user,
    '--net',
    '--mount',
    '--wd',
    `--pid=/proc/${pid}/ns/pid_for_children`,
  ];
}
