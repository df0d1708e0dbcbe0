import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { BRIDGE, BRIDGE_ADDRESS, BRIDGE_PREFIX_LENGTH } from '../cluster/layout';
import { run } from '../sandbox/programs';
import type { PodContext } from './pod';

const HOSTS_PER_BLOCK = 250;
const BLOCKS = 127;

// `cat` holds the namespaces open for as long as the agent holds its input.
const PAUSE_SCRIPT = `set -e
hostname "$1"
ip -batch - <<END
link set lo up
link add eth0 type veth peer name $2 netns $3
address add $4/${BRIDGE_PREFIX_LENGTH} dev eth0
link set eth0 up
route add default via ${BRIDGE_ADDRESS}
END
echo ready
exec cat`;

let allocated = 0;

/** Gives the pod an address, a network namespace and a hostname. Returns how to take them away. */
export async function createPodNetwork(context: PodContext): Promise<() => void> {
  // Addresses are not reused soon, so no stale neighbour entry can misdirect a request.
  const serial = allocated++;
  const block = Math.floor(serial / HOSTS_PER_BLOCK) % BLOCKS;
  const ip = `10.244.${block + (context.isScripted ? 128 : 1)}.${(serial % HOSTS_PER_BLOCK) + 2}`;
  if (context.isScripted) {
    context.ip = ip;
    return () => undefined;
  }

  const link = `pod${serial}`;
  const hostname = hostnameOf(context);
  const args = ['--net', '--uts', 'sh', '-c', PAUSE_SCRIPT, 'pause', hostname, link, String(process.pid), ip];
  const holder = spawn('unshare', args);
  const release = (): void => void holder.kill('SIGKILL');
  try {
    await new Promise((resolve, reject) => {
      holder.stdout.once('data', resolve);
      holder.once('error', reject);
      text(holder.stderr).then((problem) => reject(new Error(problem.trim())), reject);
    });
    await run('ip', ['link', 'set', link, 'master', BRIDGE, 'up']);
  } catch (error) {
    release();
    throw error;
  }
  context.ip = ip;
  context.pausePid = holder.pid;
  return release;
}

export function hostnameOf({ pod }: PodContext): string {
  return (pod.spec.hostname ?? pod.metadata.name).slice(0, 63).replace(/[-.]+$/, '');
}
