import type { V1Container } from '@kubernetes/client-node';
import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BRIDGE_ADDRESS } from '../cluster/layout';
import { PROJECT_ROOT } from '../cluster/tools';
import type { PodContext } from './pod';
import { hostnameOf } from './pod-network';
import { isProjected, volumePath } from './volumes';

const SYSTEM_PATHS = ['/usr', '/bin', '/sbin', '/lib', '/lib64', '/etc/alternatives', '/etc/ld.so.cache'];
const DEVICES = ['/dev/null', '/dev/zero', '/dev/random', '/dev/urandom'];

interface Mount {
  source: string;
  target: string;
  readOnly: boolean;
}

export function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * Lays out a fresh root in place of an image: the host's programs and this project, read-only, and the
 * container's volumes. Returns the shell lines that mount them, to run in a private mount namespace.
 */
export function prepareRoot(
  context: PodContext,
  container: V1Container,
  root: string,
  program: string,
): string[] {
  rmSync(root, { recursive: true, force: true });
  for (const folder of ['dev', 'etc', 'proc', 'root', 'run', 'tmp', 'var']) {
    mkdirSync(join(root, folder), { recursive: true });
  }
  symlinkSync('../run', join(root, 'var/run'));
  writeFileSync(join(root, 'etc/hosts'), `127.0.0.1 localhost\n${context.ip} ${hostnameOf(context)}\n`);
  writeFileSync(join(root, 'etc/resolv.conf'), `nameserver ${BRIDGE_ADDRESS}\n`);
  writeFileSync(join(root, 'etc/passwd'), 'root:x:0:0:root:/root:/bin/sh\n');

  const mounts = DEVICES.map((device) => ({ source: device, target: device, readOnly: false }));
  for (const path of SYSTEM_PATHS.filter((candidate) => existsSync(candidate))) {
    if (lstatSync(path).isSymbolicLink()) symlinkSync(readlinkSync(path), join(root, path));
    else mounts.push({ source: path, target: path, readOnly: true });
  }
  for (const path of [PROJECT_ROOT, dirname(program)]) {
    const visible = mounts.some(({ target }) => `${path}/`.startsWith(`${target}/`));
    if (!visible) mounts.push({ source: path, target: path, readOnly: true });
  }
  // Outer ones first, so that a volume at /tmp does not hide a project that lies under it.
  mounts.push(...volumeMounts(context, container));
  mounts.sort((a, b) => a.target.length - b.target.length);
  const readOnly = container.securityContext?.readOnlyRootFilesystem ?? false;
  // As mounts of their own, the root can turn read-only while /dev keeps taking the termination message.
  const ownMounts = readOnly ? [root, join(root, 'dev')].map(quote) : [];
  return [
    ...ownMounts.map((folder) => `mount --bind ${folder} ${folder}`),
    `mount -t proc proc ${quote(join(root, 'proc'))}`,
    ...mounts.flatMap((mount) => mountLines(root, mount)),
    `mkdir -p ${quote(join(root, join('/', container.workingDir ?? '')))}`,
    ...(readOnly ? [`mount -o remount,bind,ro ${quote(root)}`] : []),
  ];
}

function volumeMounts(context: PodContext, container: V1Container): Mount[] {
  return (container.volumeMounts ?? []).flatMap(({ name, mountPath, subPath = '', readOnly = false }) => {
    const volume = context.pod.spec.volumes?.find((candidate) => candidate.name === name);
    if (!volume) return [];
    const source = join(volumePath(context, volume), subPath);
    if (!existsSync(source)) mkdirSync(source, { recursive: true });
    return [{ source, target: resolve('/', mountPath), readOnly: readOnly || isProjected(volume) }];
  });
}

function mountLines(root: string, { source, target, readOnly }: Mount): string[] {
  const [from, to, parent] = [source, join(root, target), dirname(join(root, target))].map(quote);
  return [
    // Checked first: the mount point may have come with an earlier, read-only mount.
    `[ -e ${to} ] || if [ -d ${from} ]; then mkdir -p ${to}; else mkdir -p ${parent}; : > ${to}; fi`,
    `mount --rbind ${from} ${to}`,
    ...(readOnly ? [`mount -o remount,bind,ro ${to}`] : []),
  ];
}
