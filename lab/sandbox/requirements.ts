import { findCondaClient, missingTools } from '../cluster/tools';
import { findProgram, succeeds } from './programs';
import { unshareFlags } from './sandbox';

export interface Requirement {
  name: string;
  howToGet: string;
}

const PROGRAMS: Record<string, string> = {
  unshare: 'Install util-linux.',
  nsenter: 'Install util-linux.',
  setpriv: 'Install util-linux.',
  ip: 'Install iproute2.',
  hostname: 'Install hostname.',
  bash: 'Install bash.',
  openssl: 'Install openssl.',
  go: 'Install Go: https://go.dev/doc/install',
};

const NAMESPACES: Requirement = {
  name: 'Linux namespaces',
  howToGet:
    'Use Linux with the bridge and veth drivers, as root (in a container: --privileged) or with user ' +
    'namespaces allowed (on Ubuntu: sysctl kernel.apparmor_restrict_unprivileged_userns=0).',
};

/** What this machine lacks to run the lab. Empty when it can. */
export async function missingLabRequirements(): Promise<Requirement[]> {
  if (process.platform !== 'linux') return [NAMESPACES];
  const missing = Object.entries(PROGRAMS)
    .filter(([name]) => !findProgram(name))
    .map(([name, howToGet]) => ({ name, howToGet }));
  if (await namespacesAreRefused()) missing.push(NAMESPACES);
  const tools = missingTools();
  if (tools.length > 0 && !findCondaClient()) {
    missing.push({
      name: 'a conda client',
      howToGet: `Install micromamba, mamba or conda, or put ${tools.join(', ')} on PATH or in $WHYZ_LAB_BIN.`,
    });
  }
  return missing;
}

export async function assertLabRequirements(): Promise<void> {
  const missing = await missingLabRequirements();
  if (missing.length === 0) return;
  const lines = missing.map(({ name, howToGet }) => `  ${name}: ${howToGet}`);
  throw new Error(['The lab needs:', ...lines].join('\n'));
}

async function namespacesAreRefused(): Promise<boolean> {
  const [unshare, ip] = [findProgram('unshare'), findProgram('ip')];
  if (!unshare || !ip) return false;
  const input = 'link add trial type bridge\nlink add near type veth peer name far\n';
  return !(await succeeds(unshare, [...unshareFlags(), ip, '-batch', '-'], input));
}
