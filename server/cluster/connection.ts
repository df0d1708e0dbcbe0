import type { OutgoingHttpHeaders } from 'node:http';
import { unlessAborted } from '../system/deadline';
import { createPools, type Pools } from './agent';
import type { ClusterClient } from './contracts';
import { CredentialCache, type Credential } from './credential-cache';
import { credentialLoader, dataOrFile } from './credentials';
import { ApiError, ConfigError } from './errors';
import type { PluginHost } from './exec-plugin';
import { reasonOf, quotable } from '../system/errors';
import type { ClusterEntry, UserEntry } from './kubeconfig-files';
import { proxyFor } from './proxy';

interface Origin extends Pick<ClusterClient, 'name' | 'inCluster' | 'serviceAccount' | 'kubectlFlags'> {
  /** The one that kubectl would use. */
  namespace?: string;
}

/** Where a cluster is, and how to be let in. */
export interface ClusterConnection extends Origin {
  /** With any path prefix, and without credentials or a final slash. */
  server: string;
  /** The certificate authority, as base64 of its PEM. */
  authority?: string;
  /** The server and any proxy before it, for messages. */
  address: string;
  /** Call it for each request, because credentials rotate. Throws `ApiError`. */
  access(): Promise<ApiAccess>;
  dropIdleConnections?(): void;
  /** Does what only some kubeconfigs need, which would otherwise count against the first request's timeout. */
  prepare?(signal: AbortSignal): Promise<void>;
}

export interface ApiAccess extends Pools {
  headers: OutgoingHttpHeaders;
  /** Reports a 401. True when it is worth asking for access again. */
  reject(): boolean;
}

export interface ConnectionSettings extends Origin, PluginHost {
  cluster: ClusterEntry;
  user: UserEntry;
  /** The user as the kubeconfig has it now. */
  rereadUser?: () => UserEntry;
}

export function createConnection(settings: ConnectionSettings): ClusterConnection {
  const { name, inCluster, namespace, serviceAccount, kubectlFlags, env, hasTerminal, onPrompt } = settings;
  const url = parseAddress(settings.cluster.server, `The context "${name}" has no valid server`);
  const server = url.origin + url.pathname.replace(/\/+$/, '');
  const cluster = { ...settings.cluster, ...embeddedAuthority(settings.cluster), server };
  // Like kubectl, send no credentials without TLS.
  const user = url.protocol === 'https:' ? settings.user : {};
  const proxy = proxyFor(url, cluster['proxy-url'], env, name);
  const address = proxy ? `${server} (through the proxy ${proxy.host})` : server;

  const credentials = new CredentialCache(
    credentialLoader(user, cluster, { env, hasTerminal, onPrompt }, settings.rereadUser),
  );
  let pool: { keyPair: string; pools: Promise<Pools> } | null = null;

  async function access(): Promise<ApiAccess> {
    try {
      const credential = await credentials.get();
      const keyPair = `${credential.certData} ${credential.keyData}`;
      if (pool?.keyPair !== keyPair) pool = { keyPair, pools: createPools(cluster, proxy, credential, env) };
      return {
        ...(await pool.pools),
        headers: identityHeaders(settings.user, credential),
        reject: () => credentials.reject(credential),
      };
    } catch (error) {
      const cause = quotable(reasonOf(error));
      throw new ApiError('unauthorized', `Cannot sign in to the API server at ${address}: ${cause}.`);
    }
  }

  function dropIdleConnections(): void {
    const drop = ({ agent, http2 }: Pools): void => {
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
      http2?.retireAll();
    };
    // `access` reports an agent that cannot be made.
    pool?.pools.then(drop, () => undefined);
  }

  async function prepare(signal: AbortSignal): Promise<void> {
    // A person may take minutes to sign in. The first request reports a failure.
    if (user.exec) await unlessAborted(access(), signal).catch(() => undefined);
    if (proxy) await import('@kubernetes/client-node/dist/config.js');
  }

  const authority = cluster['certificate-authority-data'] ?? undefined;
  return {
    name,
    inCluster,
    namespace,
    serviceAccount,
    kubectlFlags,
    server,
    authority,
    address,
    access,
    dropIdleConnections,
    prepare,
  };
}

function parseAddress(text: string | null | undefined, problem: string): URL {
  const address = text?.includes('://') ? text : `https://${text ?? ''}`;
  const url = URL.canParse(address) ? new URL(address) : null;
  // Not quoted, since a URL can hold a password.
  if (!url || !/^https?:$/.test(url.protocol)) throw new ConfigError(`${problem} address.`);
  return url;
}

function embeddedAuthority(cluster: ClusterEntry): ClusterEntry {
  const { 'certificate-authority-data': data, 'certificate-authority': path } = cluster;
  return {
    'certificate-authority': undefined,
    'certificate-authority-data': dataOrFile(data, path, 'certificate authority'),
  };
}

function identityHeaders(user: UserEntry, { authorization }: Credential): OutgoingHttpHeaders {
  const extras = Object.entries(user['as-user-extra'] ?? {}).map(([key, values]): [string, string[]] => [
    `impersonate-extra-${encodeURIComponent(key)}`,
    values.map(asHeaderBytes),
  ]);
  return {
    'user-agent': 'whyz',
    ...(authorization && { authorization }),
    ...(user.as && { 'impersonate-user': asHeaderBytes(user.as) }),
    ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
    ...(user['as-groups']?.length && { 'impersonate-group': user['as-groups'].map(asHeaderBytes) }),
    ...Object.fromEntries(extras),
  };
}

/** Node writes headers in Latin-1, and the API server reads them as UTF-8. */
function asHeaderBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}
