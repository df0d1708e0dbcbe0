// `npm run lab`: the lab with every scenario, and the dashboard on the host's loopback.
// This file runs twice: on the host, and again inside the sandbox that it starts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { startLab } from '../cluster/start';
import { prepareTools, PROJECT_ROOT, toolPath } from '../cluster/tools';
import { until } from '../cluster/wait';
import { messageOf } from '../sandbox/programs';
import { startRelay } from '../sandbox/relay';
import { assertLabRequirements } from '../sandbox/requirements';
import { enterPrefix, isInsideSandbox, sandboxDir, startSandbox } from '../sandbox/sandbox';
import * as scenarios from '../scenarios';
import { installIncidents } from '../scenarios/incidents';

const WHYZ = join(PROJECT_ROOT, 'dist/whyz.js');
const SOCKET = 'dashboard.sock';
const HOST = '127.0.0.1';

function readPort(): number {
  const { values } = parseArgs({ options: { port: { type: 'string', default: '7333' } } });
  const port = Number(values.port);
  if (Number.isInteger(port) && port >= 1 && port <= 65_535) return port;
  throw new Error(`--port must be a number from 1 to 65535, not "${values.port}".`);
}

async function runOnHost(port: number): Promise<number> {
  if (!existsSync(WHYZ)) throw new Error('whyz is not built. Run: npm run build');
  await assertLabRequirements();
  await prepareTools();

  // The port is taken first, so that a busy one fails before anything has started.
  let socket = '';
  await startRelay({ host: HOST, port }, () => ({ path: socket })).catch((error: unknown) => {
    throw new Error(`Cannot serve on port ${port} (${messageOf(error)}). Choose another with --port.`);
  });
  const self = fileURLToPath(import.meta.url);
  const sandbox = startSandbox([process.execPath, '--import', 'tsx', self, `--port=${port}`]);
  socket = join(sandbox.dir, SOCKET);
  return sandbox.exited;
}

async function runInside(port: number): Promise<number> {
  console.log('Starting the control plane…');
  const lab = await startLab();
  console.log('Installing the scenarios…');
  // One at a time, so that on a small machine their starts do not starve each other.
  for (const scenario of Object.values(scenarios)) await scenario().install(lab);
  await installIncidents(lab);

  // The same port on both sides, so that the Host and Origin that whyz checks are its own.
  const address = `http://${HOST}:${port}`;
  const args = [
    WHYZ,
    'serve',
    `--data-dir=${lab.dir}/history`,
    '--kubeconfig',
    lab.kubeconfig,
    '--port',
    String(port),
  ];
  const whyz = spawn(process.execPath, args, { stdio: 'inherit' });
  const exited = once(whyz, 'exit');
  const hasExited = (): boolean => (whyz.exitCode ?? whyz.signalCode) !== null;
  await startRelay({ path: join(sandboxDir(), SOCKET) }, () => ({ host: HOST, port }));
  await until('whyz to serve', async () => hasExited() || (await fetch(`${address}/healthz`)).ok);

  if (!hasExited()) {
    const kubectl = [...enterPrefix(), toolPath('kubectl'), `--kubeconfig=${lab.kubeconfig}`].join(' ');
    console.log(`\nThe lab's dashboard: ${address}\nFrom another terminal: ${kubectl} get pods -A`);
    console.log('Ctrl-C stops everything.');
  }
  await exited;
  return whyz.exitCode ?? 1;
}

try {
  const port = readPort();
  process.exit(await (isInsideSandbox() ? runInside(port) : runOnHost(port)));
} catch (error) {
  console.error(messageOf(error));
  process.exit(2);
}
