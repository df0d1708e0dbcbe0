import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildIfStale } from '../../scripts/stale';
import { findProgram, run, systemFolders } from '../sandbox/programs';

export const PROJECT_ROOT = resolve(fileURLToPath(import.meta.url), '../../..');
const CONTROLLER_SOURCES = join(PROJECT_ROOT, 'lab/controllers');
export const CONTROLLER_BINARIES = join(PROJECT_ROOT, '.cache/lab/bin');
const TOOLS_PREFIX = join(PROJECT_ROOT, '.cache/lab/tools');

const CONDA_PACKAGES = {
  etcd: 'etcd',
  'kube-apiserver': 'kubernetes-server',
  'kube-controller-manager': 'kubernetes-server',
  'kube-scheduler': 'kubernetes-server',
  kubectl: 'kubernetes-client',
  coredns: 'coredns',
  traefik: 'traefik',
  helm: 'kubernetes-helm',
  prometheus: 'prometheus',
  nginx: 'nginx',
  'oauth2-proxy': 'oauth2-proxy',
  k9s: 'k9s',
};
export type Tool = keyof typeof CONDA_PACKAGES;
/** Only the benchmark needs k9s. */
const TEST_TOOLS = (Object.keys(CONDA_PACKAGES) as Tool[]).filter((tool) => tool !== 'k9s');

function toolFolders(): string[] {
  const setting = process.env.WHYZ_LAB_BIN;
  return [...(setting ? [resolve(setting)] : []), join(TOOLS_PREFIX, 'bin'), ...systemFolders()];
}

/** Where a container's command is looked up, in order. */
export function commandFolders(): string[] {
  return [CONTROLLER_BINARIES, ...toolFolders()];
}

export function toolPath(tool: Tool): string {
  const path = findProgram(tool, toolFolders());
  if (!path) throw new Error(`${tool} is not installed. Put it on PATH or in $WHYZ_LAB_BIN.`);
  return path;
}

export function missingTools(tools: Tool[] = TEST_TOOLS): Tool[] {
  return tools.filter((tool) => !findProgram(tool, toolFolders()));
}

export function findCondaClient(): string | undefined {
  return ['micromamba', 'mamba', 'conda'].map((name) => findProgram(name)).find(Boolean);
}

/** Installs and builds whatever is missing or stale. Call it outside the sandbox: it may need the network. */
export async function prepareTools(): Promise<void> {
  await Promise.all([installTools(), buildControllers()]);
}

export async function installTools(tools: Tool[] = TEST_TOOLS): Promise<void> {
  const packages = new Set(missingTools(tools).map((tool) => CONDA_PACKAGES[tool]));
  if (packages.size > 0) await installFromConda(TOOLS_PREFIX, [...packages]);
}

export async function installFromConda(prefix: string, packages: string[]): Promise<void> {
  const client = findCondaClient();
  if (!client) throw new Error(`Installing ${packages.join(', ')} needs micromamba, mamba or conda.`);
  console.error(`Installing ${packages.join(', ')} from conda-forge…`);
  const verb = existsSync(join(prefix, 'conda-meta')) ? 'install' : 'create';
  await run(client, [verb, '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages]);
}

function buildControllers(): Promise<void> {
  // Without debug data, which nothing reads. `.ci/run` fills Go's cache with the same flags.
  const args = [
    'build',
    '-trimpath',
    '-gcflags=all=-dwarf=false',
    '-ldflags=-w',
    '-o',
    `${CONTROLLER_BINARIES}/`,
    './cmd/...',
  ];
  return buildIfStale({
    title: "the lab's controllers",
    sources: CONTROLLER_SOURCES,
    stamp: join(CONTROLLER_BINARIES, '.built'),
    make: () => run('go', args, { cwd: CONTROLLER_SOURCES }),
  });
}
