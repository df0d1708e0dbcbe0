import { Agent } from 'node:http';
import { Agent as HttpsAgent, type RequestOptions } from 'node:https';
import { checkServerIdentity, createSecureContext, type SecureContext } from 'node:tls';
import type { Credential } from './credential-cache';
import type { ClusterEntry } from './kubeconfig-files';

type Cluster = ClusterEntry & { server: string };

/** Below the minute after which load balancers tend to drop an idle connection unannounced. */
const IDLE_SOCKET_MS = 50_000;

/** A pool of connections to the API server, under one client certificate. */
export async function createAgent(
  cluster: Cluster,
  proxy: URL | null,
  credential: Credential,
): Promise<Agent> {
  // First, because behind a proxy a bad pair would throw inside a socket callback and end the process.
  const secureContext = secureContextOf(cluster, credential);
  if (proxy) return proxyAgent(cluster, proxy, credential);
  const pooling = { keepAlive: true, timeout: IDLE_SOCKET_MS };
  if (cluster.server.startsWith('http:')) return new Agent(pooling);
  return new HttpsAgent({
    ...pooling,
    // Shared, since parsing the keys costs more than a handshake, and each watch has its own connection.
    secureContext,
    servername: cluster['tls-server-name'] || undefined,
    ...(cluster['insecure-skip-tls-verify'] === true && { rejectUnauthorized: false }),
  });
}

function secureContextOf(cluster: Cluster, { certData, keyData }: Credential): SecureContext {
  const [ca, cert, key] = [cluster['certificate-authority-data'], certData, keyData].map((data) =>
    data ? Buffer.from(data, 'base64') : undefined,
  );
  try {
    return createSecureContext({ ca, cert, key });
  } catch {
    throw new Error('the client certificate or its key is not valid');
  }
}

/** The library knows each kind of proxy, but is slow to load and makes an agent for one use. We keep it. */
async function proxyAgent(cluster: Cluster, proxy: URL, credential: Credential): Promise<Agent> {
  const { KubeConfig } = await import('@kubernetes/client-node/dist/config.js');
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: cluster.server,
      caData: cluster['certificate-authority-data'] ?? undefined,
      // The library refuses plain HTTP without this.
      skipTLSVerify: cluster['insecure-skip-tls-verify'] === true || cluster.server.startsWith('http:'),
      tlsServerName: cluster['tls-server-name'] ?? undefined,
      proxyUrl: proxy.href,
    },
    { name: 'user', certData: credential.certData, keyData: credential.keyData },
  );
  const options: RequestOptions = { timeout: IDLE_SOCKET_MS };
  await config.applyToHTTPSOptions(options);
  const agent = options.agent as HttpsAgent;
  // The SOCKS agent would check a server that has only an IP address against the name "localhost".
  const host = cluster['tls-server-name'] || new URL(cluster.server).hostname.replace(/^\[|\]$/g, '');
  agent.options.checkServerIdentity = (_, certificate) => checkServerIdentity(host, certificate);
  return Object.assign(agent, { keepAlive: true });
}
