import { Agent } from 'node:http';
import { Agent as HttpsAgent, type RequestOptions } from 'node:https';
import { checkServerIdentity, createSecureContext, type SecureContext } from 'node:tls';
import type { Credential } from './credential-cache';
import type { ClusterEntry } from './kubeconfig-files';
import { systemAuthorities } from './system-authorities';
import { Http2Pool } from './http2-pool';

type Cluster = ClusterEntry & { server: string };

/** Below the minute after which load balancers tend to drop an idle connection unannounced. */
const IDLE_SOCKET_MS = 50_000;

/** The connections to the API server under one client certificate. */
export interface Pools {
  agent: Agent;
  /** For reads. A proxy, a port-forward and a server without it take HTTP/1.1. */
  http2: Http2Pool | null;
}

export async function createPools(
  cluster: Cluster,
  proxy: URL | null,
  credential: Credential,
  env: NodeJS.ProcessEnv,
): Promise<Pools> {
  // First, because behind a proxy a bad pair would throw inside a socket callback and end the process.
  const secureContext = secureContextOf(await authoritiesOf(cluster, env), credential);
  if (proxy) return { agent: await proxyAgent(cluster, proxy, secureContext, env), http2: null };
  const pooling = { keepAlive: true, timeout: IDLE_SOCKET_MS };
  if (cluster.server.startsWith('http:')) return { agent: new Agent(pooling), http2: null };
  const tls = {
    // Shared, since parsing the keys costs more than a handshake.
    secureContext,
    servername: cluster['tls-server-name'] || undefined,
    ...(cluster['insecure-skip-tls-verify'] === true && { rejectUnauthorized: false }),
  };
  // The variable is client-go's, for a gateway that mangles HTTP/2.
  const http2 = env.DISABLE_HTTP2 ? null : new Http2Pool(new URL(cluster.server), tls);
  return { agent: new HttpsAgent({ ...pooling, ...tls }), http2 };
}

async function authoritiesOf(cluster: Cluster, env: NodeJS.ProcessEnv): Promise<string[]> {
  const named = cluster['certificate-authority-data'];
  if (named) return [Buffer.from(named, 'base64').toString()];
  const verifies = cluster.server.startsWith('https:') && !cluster['insecure-skip-tls-verify'];
  return verifies ? systemAuthorities(env) : [];
}

function secureContextOf(ca: string[], { certData, keyData }: Partial<Credential>): SecureContext {
  const [cert, key] = [certData, keyData].map((data) => (data ? Buffer.from(data, 'base64') : undefined));
  try {
    // Go ends a chain at any certificate that it was given, where OpenSSL wants a self-signed one.
    return createSecureContext({ ca, cert, key, allowPartialTrustChain: true });
  } catch {
    throw new Error('the client certificate or its key is not valid');
  }
}

/** The library knows each kind of proxy, but is slow to load and makes an agent for one use. We keep it. */
async function proxyAgent(
  cluster: Cluster,
  proxy: URL,
  secureContext: SecureContext,
  env: NodeJS.ProcessEnv,
): Promise<Agent> {
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: cluster.server,
      // The library refuses plain HTTP without this.
      skipTLSVerify: cluster['insecure-skip-tls-verify'] === true || cluster.server.startsWith('http:'),
      tlsServerName: cluster['tls-server-name'] ?? undefined,
      proxyUrl: proxy.href,
    },
    { name: 'user' },
  );
  const options: RequestOptions = { timeout: IDLE_SOCKET_MS };
  await config.applyToHTTPSOptions(options);
  const agent = options.agent as HttpsAgent;
  // The SOCKS agent would check a server that has only an IP address against the name "localhost".
  const host = cluster['tls-server-name'] || new URL(cluster.server).hostname.replace(/^\[|\]$/g, '');
  agent.options.checkServerIdentity = (_, certificate) => checkServerIdentity(host, certificate);
  agent.options.secureContext = secureContext;
  const proxyRequestOptions =
    proxy.protocol === 'https:' ? { secureContext: secureContextOf(await systemAuthorities(env), {}) } : {};
  return Object.assign(agent, { keepAlive: true, proxyRequestOptions });
}
