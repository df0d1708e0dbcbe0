import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { toolPath } from '../cluster/tools';
import { until } from '../cluster/wait';
import { run } from '../sandbox/programs';
import { processTree } from './processes';

export interface RunningK9s {
  pid: number;
  stop(): Promise<void>;
}

const CONFIG = 'k9s:\n  skipLatestRevCheck: true\n  apiServerTimeout: 5m\n';
const TITLE = /pods\(all\)\[([\d,]+)\]/gi;
const SHOW_TIMEOUT_MS = 300_000;

/** Opens k9s on the pods of all namespaces, and returns once its table's title counts at least `pods`. */
export async function startK9s(kubeconfig: string, pods: number): Promise<RunningK9s> {
  const home = mkdtempSync(join(tmpdir(), 'k9s-'));
  writeFileSync(join(home, 'config.yaml'), CONFIG);
  // `script` supplies the terminal.
  const terminal = spawn(
    'script',
    ['-qfec', 'stty rows 50 cols 200; exec "$K9S" --readonly --splashless -A -c pods', '/dev/null'],
    {
      env: {
        NODE_ENV: 'production',
        PATH: process.env.PATH,
        HOME: home,
        TERM: 'xterm-256color',
        K9S: toolPath('k9s'),
        K9S_CONFIG_DIR: home,
        KUBECONFIG: kubeconfig,
      },
    },
  );
  const closed = once(terminal, 'close');
  let drawn = '';
  terminal.stdout.setEncoding('utf8').on('data', (text: string) => (drawn = (drawn + text).slice(-500_000)));

  const pid = await until('k9s to start', () => processTree(terminal.pid ?? 0)[1]);
  const stop = async (): Promise<void> => {
    if (terminal.exitCode === null) process.kill(pid, 'SIGKILL');
    await closed;
    rmSync(home, { recursive: true, force: true });
  };
  let redraws = 0;
  const showsAll = async (): Promise<boolean> => {
    const counts = [...stripVTControlCharacters(drawn).matchAll(TITLE)].map(([, count = '']) =>
      Number(count.replaceAll(',', '')),
    );
    if (counts.some((count) => count >= pods)) return true;
    // It draws only the cells that change, unless the window does.
    await run('stty', ['-F', readlinkSync(`/proc/${pid}/fd/0`), 'cols', String(200 + (++redraws % 2))]);
    return false;
  };
  try {
    await until(`k9s to show ${pods} pods`, showsAll, SHOW_TIMEOUT_MS);
  } catch (error) {
    await stop();
    throw error;
  }
  return { pid, stop };
}
