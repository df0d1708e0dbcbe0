import { createHash } from 'node:crypto';
import { isAbsolute, join, resolve } from 'node:path';
import type { ClusterConnection } from '../cluster/kubeconfig';

/** The platform's folder for state. Null when the environment names no home. */
export function defaultDataDir(env: NodeJS.ProcessEnv, platform: string = process.platform): string | null {
  const { XDG_STATE_HOME: state, LOCALAPPDATA: local, HOME: home } = env;
  if (state && isAbsolute(state)) return join(state, 'whyz');
  if (platform === 'win32') return local ? join(local, 'whyz') : null;
  if (!home) return null;
  return join(home, platform === 'darwin' ? 'Library/Application Support' : '.local/state', 'whyz');
}

/** Contexts get renamed, and local clusters reuse an address, so a cluster is its address and authority. */
export function databasePath(
  dataDir: string,
  { server, authority }: Pick<ClusterConnection, 'server' | 'authority'>,
): string {
  const pem = Buffer.from(authority ?? '', 'base64').toString('latin1');
  const digest = createHash('sha256')
    .update(`${server}\n${pem.replace(/\s/g, '')}`)
    .digest('hex');
  const host = new URL(server).hostname.replace(/[^\w.-]/g, '').slice(0, 60);
  return resolve(dataDir, `${host}-${digest.slice(0, 16)}`, 'history.db');
}
