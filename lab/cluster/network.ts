import { existsSync, writeFileSync } from 'node:fs';
import { run } from '../sandbox/programs';
import { BRIDGE, BRIDGE_ADDRESS, BRIDGE_PREFIX_LENGTH, labPath, SCRIPTED_RANGE } from './layout';

const LAPTOP_GATEWAY = '10.245.0.1';
const LAPTOP_ADDRESS = '10.245.0.2';
const NO_IPV6_ON_NEW_LINKS = '/proc/sys/net/ipv6/conf/default/disable_ipv6';

/** Creates the pods' bridge, and the laptop's namespace beside it. */
export async function createNetwork(): Promise<void> {
  if ((await run('ip', ['route', 'show'])).trim() !== '') {
    throw new Error('This network namespace already has routes. A lab needs a fresh sandbox of its own.');
  }
  // Each pod's link would get an address, and Chromium drops its requests whenever an address appears.
  if (existsSync(NO_IPV6_ON_NEW_LINKS)) writeFileSync(NO_IPV6_ON_NEW_LINKS, '1');
  writeFileSync(laptopNamespace(), '');
  await run('unshare', [`--net=${laptopNamespace()}`, 'true']);
  await configure(
    ['ip'],
    [
      // Without an address of its own, a bridge changes it as pods come and go.
      `link add ${BRIDGE} address 02:00:00:00:00:01 type bridge`,
      `address add ${BRIDGE_ADDRESS}/${BRIDGE_PREFIX_LENGTH} dev ${BRIDGE}`,
      `link set ${BRIDGE} up`,
      // Scripted pods refuse connections at once, where an unused address would hang.
      `route add local ${SCRIPTED_RANGE} dev lo`,
      `link add laptop type veth peer name eth0 netns ${laptopNamespace()}`,
      `address add ${LAPTOP_GATEWAY}/30 dev laptop`,
      'link set laptop up',
    ],
  );
  await configure(laptopCommand(['ip']), [
    'link set lo up',
    `address add ${LAPTOP_ADDRESS}/30 dev eth0`,
    'link set eth0 up',
    `route add ${BRIDGE_ADDRESS}/32 via ${LAPTOP_GATEWAY}`,
  ]);
}

export function laptopCommand(argv: string[]): string[] {
  return ['nsenter', `--net=${laptopNamespace()}`, ...argv];
}

function laptopNamespace(): string {
  return labPath('laptop.net');
}

async function configure([program = 'ip', ...args]: string[], commands: string[]): Promise<void> {
  await run(program, [...args, '-batch', '-'], { input: `${commands.join('\n')}\n` });
}
