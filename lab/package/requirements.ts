import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findCondaClient, installFromConda, missingTools, PROJECT_ROOT, toolPath } from '../cluster/tools';
import { findProgram, run } from '../sandbox/programs';
import type { Requirement } from '../sandbox/requirements';

/** Each has a prefix of its own, so that this Node is on no other test's PATH. */
const CONDA_PACKAGES = { node: 'nodejs=24', kubectl: 'kubernetes-client' };
type Program = keyof typeof CONDA_PACKAGES;

const prefixOf = (program: Program): string => join(PROJECT_ROOT, '.cache/package', program);

function findInstalled(program: Program): string | undefined {
  if (program === 'kubectl' && !missingTools().includes(program)) return toolPath(program);
  return [join(prefixOf(program), 'bin', program)].find((path) => existsSync(path));
}

/** What this machine lacks to test the package. Empty when it can. */
export async function missingPackageRequirements(): Promise<Requirement[]> {
  const missing: Requirement[] = [];
  if (!findProgram('git')) missing.push({ name: 'git', howToGet: 'Install git.' });
  if (!findCondaClient() && !(findInstalled('node') && findInstalled('kubectl'))) {
    missing.push({
      name: 'a conda client',
      howToGet: 'Install micromamba, mamba or conda, to fetch Node 24 and kubectl.',
    });
  }
  const lookUp = ['view', 'libsql', 'name', '--prefer-online', '--fetch-retries=0', '--fetch-timeout=20000'];
  await run('npm', lookUp).catch(() =>
    missing.push({
      name: 'the package registry',
      howToGet: 'Go online, or check `npm config get registry`.',
    }),
  );
  return missing;
}

/** The path of Node 24 or of kubectl, installed from conda-forge on first use. */
export async function provide(program: Program): Promise<string> {
  const installed = findInstalled(program);
  if (installed) return installed;
  await installFromConda(prefixOf(program), [CONDA_PACKAGES[program]]);
  return join(prefixOf(program), 'bin', program);
}
