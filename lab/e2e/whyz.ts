import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ControllerKey } from '../../lib/observations/key';
import type { ControllerDetail } from '../../lib/view/detail';
import type { ControllerEntry } from '../../lib/view/entry';
import type { Report } from '../../server/feed/report';

export interface WhyzOptions {
  /** Added to an environment that holds only PATH and an empty HOME. */
  env?: Record<string, string>;
  /** Puts another command around whyz, such as `lab.laptopCommand`. It must exec whyz, not fork it. */
  wrap?: (argv: string[]) => string[];
  /** Is given all of its output so far, whenever there is more. */
  onOutput?: (stdout: string) => void;
}

export interface Outcome {
  /** Null when a signal killed it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface RunningWhyz {
  /** With any base path, and no slash at the end. */
  url: string;
  pid: number;
  /** The whole answer of `GET /api/controllers`. */
  report(): Promise<Report>;
  controllers(): Promise<ControllerEntry[]>;
  detail(key: ControllerKey): Promise<ControllerDetail | null>;
  stop(): Promise<Outcome>;
}

interface Launched {
  pid: number;
  ended: Promise<Outcome>;
  address: Promise<string>;
  stop: () => Promise<Outcome>;
}

const executable = fileURLToPath(new URL('../../dist/whyz.js', import.meta.url));
const stopGraceMs = 10_000;

/** Runs the built executable to its end. */
export function runWhyz(args: string[], options: WhyzOptions = {}): Promise<Outcome> {
  return launch(args, options).ended;
}

/** Runs `whyz serve` with these flags, on a free port unless they name one. */
export async function startWhyz(args: string[], options: WhyzOptions = {}): Promise<RunningWhyz> {
  const { pid, address, ended, stop } = launch(['serve', '--port', '0', ...args], options);
  const url = await Promise.race([address, ended]);
  if (typeof url !== 'string') throw new Error(`whyz ended with code ${url.code}: ${url.stderr}`);

  const get = async <Body>(path: string): Promise<Body | null> => {
    const response = await fetch(url + path);
    const text = await response.text();
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(`GET ${path} answered ${response.status}: ${text}`);
    return JSON.parse(text) as Body;
  };
  const report = async (): Promise<Report> => {
    const body = await get<Report>('/api/controllers');
    if (!body) throw new Error('GET /api/controllers answered 404');
    return body;
  };
  return {
    url,
    pid,
    report,
    controllers: async () => (await report()).controllers,
    detail: (key) => get<ControllerDetail>(`/api/controllers/${key}`),
    stop,
  };
}

function launch(args: string[], { env, wrap, onOutput }: WhyzOptions): Launched {
  const home = mkdtempSync(join(tmpdir(), 'whyz-home-'));
  const argv = [process.execPath, executable, ...args];
  const [program = process.execPath, ...rest] = wrap ? wrap(argv) : argv;
  const child = spawn(program, rest, {
    env: { NODE_ENV: 'production', PATH: process.env.PATH, HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });

  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stdout.on('data', () => onOutput?.(stdout));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  const address = new Promise<string>((resolve) => {
    child.stdout.on('data', () => {
      if (args[0] !== 'serve') return;
      const url = /(http:\/\/\S+:\d+(?:\/[\w.~-]+)*)\/?\s/.exec(stdout)?.[1];
      if (url) resolve(url);
    });
  });
  const ended = new Promise<Outcome>((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code) => resolve({ code, stdout, stderr }));
  }).finally(() => rmSync(home, { recursive: true, force: true }));

  const stop = (): Promise<Outcome> => {
    child.kill('SIGTERM');
    const timer = setTimeout(() => child.kill('SIGKILL'), stopGraceMs);
    return ended.finally(() => clearTimeout(timer));
  };
  return { pid: child.pid ?? 0, address, ended, stop };
}
